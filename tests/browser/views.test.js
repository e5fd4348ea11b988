import assert from "node:assert/strict";

import { eventually, example, scenario, shows } from "./support/harness.js";
import { ShareDialog } from "./support/share-dialog.js";

scenario("stacks stand side by side, linked both ways with the log", async ({ open }) => {
  const app = await open();
  await app.diagnose(example("valgrind"));
  const view = await app.view("Stack");
  assert.deepEqual(await app.page.getByRole("tab").allInnerTexts(), ["Stack", "Memory", "Progress", "Environment"]);
  await shows(view, /Happened at[^]*push_particles[^]*Freed at[^]*unlink_particle[^]*Allocated at[^]*inject/);
  const tops = await view.getByRole("heading").evaluateAll((all) => all.map((one) => one.getBoundingClientRect().top));
  assert.equal(new Set(tops).size, 1);

  await view.getByRole("button", { name: /inject/ }).click();
  await eventually(async () => assert((await app.log.sees("inject (particles.c:6)")).selected));
  await app.view("Memory");
  await app.page.getByTestId("log").getByText("unlink_particle").click();
  await shows(view.locator("[aria-current]"), /unlink_particle/);
});

scenario("a frame is disowned by keyboard, and taken back", async ({ open }) => {
  const app = await open();
  await app.diagnose(example("synthetic-many-ranks"));
  const view = await app.view("Stack");
  await view.getByRole("button", { name: "Not mine" }).first().press("Enter");
  await shows(app.answer("Your code"), /step\.f90:412/);
  await shows(view.locator(":focus"), /Undo/);
  await app.page.keyboard.press("Enter");
  await shows(view, /advect\.f90:233\s+blamed/);
});

scenario("a full name is shown on demand", async ({ open }) => {
  const app = await open();
  await app.diagnose(example("compute-sanitizer"));
  const view = await app.view("Stack");
  assert.doesNotMatch(await view.innerText(), /const float/);
  await view.getByRole("button", { name: "Full name" }).first().click();
  await shows(view, /drift\(float \*, const float \*, float, int\)/);
});

scenario("the odd rank stands out in the grid and in the merged tree", async ({ open }) => {
  const app = await open();
  await app.diagnose(example("synthetic-many-ranks"));
  const view = await app.view("Ranks");
  await shows(view, /Culprit\s+rank 37\s+Victim\s+63 ranks/);
  await shows(view, /rank 37\s+first fault\s+advect_[^]*4 ranks \(29, 36, 38, 45\)[^]*halo_update_/);
  assert.equal(await view.locator(".cell").count(), 64);
  const culprit = view.locator(".cells", { hasText: "nid00414" }).locator("[data-tone=fault]");
  await culprit.press("ArrowRight");
  await app.page.keyboard.press("Enter");
  await eventually(async () => assert((await app.log.sees("38: forrtl")).selected));
});

scenario("Down and Up move by rows in the rank grid", async ({ open }) => {
  const app = await open();
  const listed = "srun: error: n1: task 3: Segmentation fault\nsrun: error: n1: tasks 0-2,4-99: Terminated\n";
  for (const log of [listed, example("synthetic-many-ranks")]) {
    await app.diagnose(log);
    const view = await app.view("Ranks");
    const place = () => view.locator(".cell:focus").evaluate((cell) => cell.getBoundingClientRect().toJSON());
    await view.locator(".cell").nth(1).focus();
    const start = await place();
    await app.page.keyboard.press("ArrowDown");
    const below = await place();
    assert.equal(below.left, start.left);
    assert(below.top > start.top && below.top < start.top + 2 * start.height);
    await app.page.keyboard.press("ArrowUp");
    assert.deepEqual((await view.locator(".cell:focus").innerText()).trim(), "1");
    await app.button("New log").click();
  }
});

scenario("a link that holds some of the reports says so under its pictures", async ({ open }) => {
  const app = await open();
  await app.diagnose(example("compute-sanitizer"));
  const reader = await open({ url: await (await ShareDialog.open(app)).link() });
  await shows(await reader.view("Memory"), /This link holds only \d+ of 100 reports/);
  const view = await reader.view("GPU");
  await shows(view, /This link holds only \d+ of 100 reports/);
  assert.doesNotMatch(await view.innerText(), /A checker prints only/);
});

scenario("memory shows the block, or the address space with its pins", async ({ open }) => {
  const app = await open();
  await app.diagnose(example("valgrind"));
  await shows(await app.view("Memory"), /16 bytes into a freed block of 24 bytes[^]*read of 8 bytes at offset 16/);
  await app.button("New log").click();
  await app.diagnose(example("synthetic-memory-map"));
  const view = await app.view("Memory");
  await shows(view, /\[heap\][^]*0x2a41c70\s+Address in the report[^]*libmesh\.so[^]*mesh::Grid::refine/);
  await shows(await app.view("Environment"), /MPICH\s+4\.1\.2\s+Open MPI 4\.1\.5 is loaded[^]*conflict/);
});

scenario("the GPU view draws threads, or lists a trace's dispatches", async ({ open }) => {
  const app = await open();
  await app.diagnose(example("compute-sanitizer"));
  const view = await app.view("GPU");
  await shows(view, /drift[^]*Faults in block 39[^]*reads at offsets 40064 to 40460/);
  const threads = view.getByRole("img", { name: "Faults in threads 32-131" });
  assert.equal(await threads.locator("[data-tone=fault]").count(), 100);
  await app.button("New log").click();
  await app.diagnose(example("synthetic-amd-trace"));
  await shows(await app.view("GPU"), /last\s+pack_halo[^]*1 before\s+residual[^]*0x7f4f99a00000.*first page after it/);
});

scenario("a code is explained at its line and in its view", async ({ open }) => {
  const app = await open();
  await app.diagnose("step 1\ncommand terminated with exit code 137\n");
  await shows(await app.view("Codes"), /Exit status 137\s+SIGKILL/);
  await app.page.getByTestId("log").getByText("exit code 137").click();
  await shows(app.page.locator(".log-explanation"), /Exit status 137: A shell reports signal N as 128 \+ N/);
});

scenario("keys change the view, and a link opens on the sender's", async ({ open }) => {
  const app = await open();
  await app.diagnose(example("compute-sanitizer"));
  await app.view("Stack");
  await app.page.keyboard.press("v");
  await shows(app.page.locator("[role=tab]:focus"), /Memory/);
  await app.page.keyboard.press("ArrowRight");
  await shows(app.page.getByRole("tab", { selected: true }), /GPU/);
  const reader = await open({ url: await (await ShareDialog.open(app)).link() });
  await shows(reader.page.getByRole("tabpanel", { name: "GPU" }), /Faults in block 39/);
});
