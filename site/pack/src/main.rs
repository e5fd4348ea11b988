//! Trunk's last step. It bundles the scripts and styles, moves the assets to a folder named after their content,
//! and writes the service worker and the single file.

mod comments;
mod legacy_tables;
mod modules;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sha2::{Digest, Sha256};

const STYLE_TAG: &str = r#"<link rel="stylesheet" href="assets/style.css">"#;
const SCRIPT_TAG: &str = r#"<script src="assets/page.js"></script>"#;

fn main() -> io::Result<()> {
    let dist = PathBuf::from(env::var_os("TRUNK_STAGING_DIR").expect("Trunk runs this, as a hook"));
    let (site, assets) = (Path::new("site"), dist.join("assets"));

    let is_packed = env::var("TRUNK_PROFILE").is_ok_and(|profile| profile == "release");
    let (page_glue, unpacker_glue) = (assets.join("firstfault-page.js"), assets.join("firstfault-unpack.js"));
    let mut unpacker = "null".to_owned();
    if is_packed {
        let worker = assets.join("firstfault-worker_bg.wasm");
        blank_tables(&worker)?;
        modules::pack(&[&assets.join("firstfault-page_bg.wasm"), &worker])?;
        // Each module's glue has the same name.
        unpacker = format!(
            "(() => {{\n{}\nreturn wasm_bindgen;\n}})()",
            joined(std::slice::from_ref(&unpacker_glue))?
        );
    }
    let script = joined(&[page_glue.clone(), site.join("js/boot.js")])?;
    fs::write(assets.join("page.js"), format!("const UNPACKER = {unpacker};\n{script}"))?;
    fs::remove_file(page_glue)?;
    fs::remove_file(unpacker_glue)?;
    let worker_glue = assets.join("firstfault-worker.js");
    fs::write(&worker_glue, joined(&[worker_glue.clone(), site.join("js/worker.js")])?)?;
    fs::write(assets.join("style.css"), joined(&files_in(&site.join("styles"))?)?)?;
    for example in files_in(&site.join("examples"))? {
        fs::copy(&example, assets.join(name_of(&example)))?;
    }
    fs::copy(site.join("site.toml"), dist.join("site.toml"))?;

    let html = fs::read_to_string(dist.join("index.html"))?;
    let is_kept = |line: &&str| !line.trim().is_empty() && !line.contains("data-trunk");
    let html: String = html.split_inclusive('\n').filter(is_kept).collect();
    fs::write(dist.join("firstfault.html"), single_file(&html, &dist)?)?;

    let mut content = Sha256::new_with_prefix(&html);
    for file in files_in(&assets)? {
        content.update(fs::read(file)?);
    }
    let folder = format!("assets-{:.12x}", content.finalize());
    let names: Vec<String> =
        files_in(&assets)?.iter().map(|file| format!("{folder}/{}", name_of(file))).collect();
    let build = serde_json::json!({ "folder": folder, "assets": names });
    fs::write(dist.join("sw.js"), format!("const BUILD = {build};\n{}", joined(&[site.join("js/sw.js")])?))?;
    fs::write(dist.join("index.html"), html.replace("\"assets/", &format!("\"{folder}/")))?;
    fs::rename(assets, dist.join(folder))
}

/// Scripts or styles, one after another.
fn joined(paths: &[PathBuf]) -> io::Result<String> {
    Ok(comments::without(&paths.iter().map(fs::read_to_string).collect::<io::Result<String>>()?))
}

fn blank_tables(path: &Path) -> io::Result<()> {
    // This program is target/debug/firstfault-pack.
    let map = env::current_exe()?.with_file_name("../wasm32-unknown-unknown/wasm/firstfault-worker.map");
    let mut wasm = fs::read(path)?;
    legacy_tables::blank(&mut wasm, &fs::read_to_string(map)?)?;
    fs::write(path, wasm)
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.sort();
    Ok(files)
}

/// The whole tool in one file, under a policy that allows its one script and no request at all.
fn single_file(html: &str, dist: &Path) -> io::Result<String> {
    let assets = dist.join("assets");
    // Browsers hash a script after turning CRLF into LF.
    let script = fs::read_to_string(assets.join("page.js"))?.replace("\r\n", "\n");
    let style = fs::read_to_string(assets.join("style.css"))?;
    let mut blocks = String::new();
    for path in [dist.join("site.toml")].into_iter().chain(files_in(&assets)?) {
        let name = name_of(&path);
        if name == "page.js" || name == "style.css" {
            continue;
        }
        let content = BASE64_STANDARD.encode(fs::read(&path)?);
        blocks += &format!("<script type=\"text/plain\" id=\"{name}\">{content}</script>\n");
    }
    let changes = [
        (
            "script-src 'self'",
            format!("script-src 'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(&script))),
        ),
        ("worker-src 'self'", "worker-src".to_owned()),
        ("connect-src 'self'", "connect-src data:".to_owned()),
        ("style-src 'self'", "style-src".to_owned()),
        (STYLE_TAG, format!("<style>{style}</style>")),
        (SCRIPT_TAG, format!("{blocks}<script>{script}</script>")),
    ];
    changes.iter().try_fold(html.to_owned(), |html, (old, new)| match html.split_once(old) {
        Some((before, after)) => Ok([before, new, after].concat()),
        None => Err(io::Error::other(format!("index.html no longer has {old}"))),
    })
}
