//! Makes the dumps of a made-up job, in the forms that PyTorch writes.

use firstfault::{Analyser, Analysis, Report};
use serde_json::{Map, Value, json};

pub type Files = Vec<(String, Vec<u8>)>;

pub const TIMEOUT: &str = "[rank0]:[E ProcessGroupNCCL.cpp:616] [Rank 0] Watchdog caught collective operation timeout: \
    WorkNCCL(SeqNum=4, OpType=ALLREDUCE, Timeout(ms)=600000) ran for 600020 milliseconds before timing out.\n\
    [rank0]:[E ProcessGroupNCCL.cpp:630] [Rank 0] To avoid data inconsistency, we are taking the entire process down.\n\
    E api.py:986] failed (exitcode: -6) local_rank: 0 (pid: 2344) of binary: /opt/venv/bin/python\n";

pub struct Recorder {
    /// Each group's members. Its name is its index.
    pub groups: Vec<Vec<usize>>,
    /// Each rank's entries.
    pub entries: Vec<Vec<Value>>,
    /// How many of them its buffer holds.
    pub buffer: usize,
    pub is_only_active: bool,
}

impl Recorder {
    /// A job in which every rank has finished three all-reduces.
    pub fn new(size: usize) -> Self {
        let all: Vec<_> = (0..size).collect();
        let mut job = Self {
            groups: vec![all.clone()],
            entries: vec![Vec::new(); size],
            buffer: 2000,
            is_only_active: false,
        };
        for _ in 0..3 {
            job.call(&all, 0, "all_reduce", "completed");
        }
        job
    }

    pub fn group(&mut self, members: &[usize]) -> usize {
        self.groups.push(members.to_vec());
        self.groups.len() - 1
    }

    pub fn call(&mut self, ranks: &[usize], group: usize, operation: &str, state: &str) {
        let is_p2p = operation.starts_with("send") || operation.starts_with("recv");
        for &rank in ranks {
            // Each rank numbers the groups that it is in.
            let id = self.groups[..group].iter().filter(|members| members.contains(&rank)).count();
            let own = &mut self.entries[rank];
            let last = own.iter().rfind(|entry| entry["pg_id"] == id);
            let count = |name: &str| last.map_or(0, |entry| entry[name].as_u64().unwrap());
            own.push(json!({
                "record_id": own.len(), "pg_id": id,
                "process_group": [group.to_string(), if group == 0 { "default_pg" } else { "undefined" }],
                "collective_seq_id": count("collective_seq_id") + u64::from(!is_p2p),
                "p2p_seq_id": count("p2p_seq_id") + u64::from(is_p2p),
                "profiling_name": format!("nccl:{operation}"), "is_p2p": is_p2p,
                "time_created_ns": 1_760_000_000_000_000_000_u64, "timeout_ms": 600_000,
                "input_sizes": [[4, 8]], "input_dtypes": ["Float"],
                "state": state, "retired": state == "completed", "time_discovered_started_ns": null,
                "frames": [
                    { "name": "all_reduce", "filename": "/opt/venv/lib/python3.12/site-packages/torch/distributed/distributed_c10d.py", "line": 2806 },
                    { "name": "step", "filename": "/home/okonkwo/moonshot/train.py", "line": 40 + own.len() },
                ],
            }));
        }
    }

    pub fn wait(&mut self, ranks: &[usize], group: usize, operation: &str) {
        self.call(ranks, group, operation, "scheduled");
    }

    pub fn last(&mut self, rank: usize) -> &mut Value {
        self.entries[rank].last_mut().unwrap()
    }

    pub fn dump(&self, rank: usize) -> Value {
        let (own, mut config, mut status) = (&self.entries[rank], Map::new(), json!({}));
        for (name, members) in self.groups.iter().enumerate().filter(|(_, members)| members.contains(&rank)) {
            config.insert(
                name.to_string(),
                json!({ "name": name.to_string(), "ranks": format!("{members:?}") }),
            );
        }
        for entry in own {
            let number = &entry[if entry["is_p2p"] == true { "p2p_seq_id" } else { "collective_seq_id" }];
            let counters = &mut status[entry["pg_id"].to_string()];
            counters["last_enqueued_collective"] = number.clone();
            if entry["state"] == "completed" {
                counters["last_completed_collective"] = number.clone();
            }
        }
        let held = own[own.len().saturating_sub(self.buffer)..].iter();
        let entries: Vec<_> =
            held.filter(|entry| !self.is_only_active || entry["state"] != "completed").collect();
        json!({ "comm_lib_version": "2.27.3", "version": "2.10", "pg_config": config, "pg_status": status, "entries": entries })
    }

    pub fn pickles(&self) -> Files {
        (0..self.entries.len()).map(|rank| (format!("trace_{rank}"), pickle(&self.dump(rank)))).collect()
    }

    pub fn verdict(&self) -> String {
        verdict(&self.pickles())
    }
}

pub fn pickle(value: &Value) -> Vec<u8> {
    fn write(value: &Value, out: &mut Vec<u8>) {
        match value {
            Value::Null => out.push(b'N'),
            Value::Bool(truth) => out.push(if *truth { 0x88 } else { 0x89 }),
            Value::Number(number) => {
                out.extend([0x8a, 8].into_iter().chain(number.as_i64().unwrap().to_le_bytes()))
            }
            Value::String(text) => {
                out.extend([b'X'].into_iter().chain((text.len() as u32).to_le_bytes()).chain(text.bytes()));
            }
            Value::Array(items) => {
                out.extend(b"](");
                for item in items {
                    write(item, out);
                }
                out.push(b'e');
            }
            Value::Object(fields) => {
                out.extend(b"}(");
                // PyTorch writes the entries last.
                for (key, item) in fields.iter().rev() {
                    write(&json!(key), out);
                    write(item, out);
                }
                out.push(b'u');
            }
        }
    }
    let mut out = vec![0x80, 2];
    write(value, &mut out);
    out.push(b'.');
    out
}

pub fn with_log(mut files: Files, log: &str) -> Files {
    files.insert(0, ("job.out".to_owned(), log.into()));
    files
}

pub fn analysis(files: &Files) -> Analysis {
    let mut analyser = Analyser::new();
    for (name, bytes) in files {
        analyser.begin_file(name).unwrap();
        analyser.feed(bytes).unwrap();
    }
    analyser.finish().unwrap()
}

pub fn verdict(files: &Files) -> String {
    verdict_of(&analysis(files).report())
}

/// Such as `hang by 2 for 0-1, 3: holdup-absent`.
pub fn verdict_of(report: &Report) -> String {
    let Some(finding) = report.primary() else { return "none".to_owned() };
    let cause = finding.causes.first().map_or("", |claim| &claim.id);
    format!("{} by {} for {}: {cause}", finding.class.id(), finding.ranks, finding.reported_by)
}
