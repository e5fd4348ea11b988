//! Every limit on what is read or kept, in one place. `docs/limits.md` explains them.
//!
//! How much of a result a view or a sentence shows is no limit in this sense, and stands beside its code.

/// Bytes of a line that are read at once. A longer line is read in pieces of this size.
pub const LINE_BYTES: usize = 64 << 10;
/// Bytes before a message in which its context is looked for, such as the last GPU dispatch.
pub const LOOKBACK_BYTES: usize = 256 << 10;
/// Bytes at the start of a file in which every progress line is read. So is its last [`LOOKBACK_BYTES`].
pub const PROGRESS_START_BYTES: u64 = 512 << 10;
/// Bytes of each sample between the two.
pub const PROGRESS_SAMPLE_BYTES: u64 = 4 << 10;
/// Places in a file at which NaN sets in, and all that leads up to it is read.
pub const PROGRESS_ONSETS: u32 = 4;
/// Bytes of a job that are read for progress before its further files are read only briefly.
pub const PROGRESS_JOB_BYTES: usize = 8 << 20;
/// Bytes at the end of such a file that are read.
pub const PROGRESS_BRIEF_BYTES: usize = 16 << 10;
/// Bytes of a progress line.
pub const PROGRESS_LINE_BYTES: usize = 2 << 10;
/// Numbers read of one.
pub const PROGRESS_NUMBERS: usize = 32;
/// Values of one kind, such as energies, whose course a job keeps.
pub const TRACKS_OF_A_KIND: usize = 6;
/// Counters that are kept of one file.
pub const PACES: usize = 6;
/// Counters that are tried of one file, the latest first, and that are kept of a job.
pub const COUNTERS: usize = 64;
/// Columns whose NaN is known to be harmless.
pub const HARMLESS_NANS: usize = 64;
/// Bytes of one flight-recorder dump, which is held whole while it is read.
pub const DUMP_BYTES: usize = 64 << 20;
/// Values in one. A value that it refers to again counts once.
pub const DUMP_VALUES: usize = 4 << 20;
/// Its calls that are read: the latest ones.
pub const DUMP_CALLS: usize = 100_000;
/// Its process groups.
pub const DUMP_GROUPS: usize = 128;
/// Bytes of a name or a path in it.
pub const DUMP_NAME_BYTES: usize = 400;
/// Bytes of a group's list of members.
pub const DUMP_MEMBERS_BYTES: usize = 1 << 20;
/// Bytes of that list when it is written in runs.
pub const DUMP_RUNS_BYTES: usize = 8 << 10;
/// Its oldest unfinished calls that are kept, besides those that show where each group stands.
pub const DUMP_OPEN_CALLS: usize = 24;
/// Its latest other calls, likewise.
pub const DUMP_PAST_CALLS: usize = 6;
/// Frames kept of its oldest unfinished call, and of its last call.
pub const DUMP_FRAMES: usize = 32;
/// Dumps that are compared.
pub const DUMPS: usize = 32_768;
/// Bytes of the lines that stand for them all.
pub const DIGESTS_BYTES: usize = 192 << 20;
/// Series in a report.
pub const SERIES: usize = 4;
/// Points of each.
pub const SERIES_POINTS: usize = 200;
/// Frames kept of one stack: the innermost ones.
pub const FRAMES: usize = 512;
/// Bytes of names and paths that are kept whole in one report's stacks and memory map.
pub const REPORT_NAMES_BYTES: usize = 256 << 10;
/// Bytes kept of each further one.
pub const CUT_NAME_BYTES: usize = 200;
/// Bytes of stacks and maps that are kept for each nature of report.
pub const STACKS_BYTES: usize = 8 << 20;
/// Stacks kept of one report.
pub const STACKS: usize = 16;
/// Bytes at the start of a file that show its prefix, and whether it is saved in JSON or HTML.
pub const HEAD_BYTES: usize = 64 << 10;
/// Lines of those that a prefix is learnt from: the first and the last half as many.
pub const SAMPLED_LINES: usize = 200;
/// Bytes kept of one string of such JSON.
pub const JSON_STRING_BYTES: usize = 1 << 20;
/// Bytes kept of a message, and of each value in it.
pub const MESSAGE_BYTES: usize = 600;
/// Lines of a message that runs over several.
pub const BODY_LINES: usize = 12;
/// Lines after a report's first, frames aside, in which its details are looked for.
pub const DETAIL_LINES: u32 = 40;
/// Lines before a report that count as "just before".
pub const SURROUNDING_LINES: usize = 40;
/// Non-blank lines at the end of a file in which a message that no rule knows is looked for.
pub const SCORED_LINES: usize = 2000;
/// Distinct such messages that are weighed for each file: the first and the last half as many.
pub const PASSAGES: usize = 32;
/// Words and numbers of a line that are looked at for that.
pub const LINE_TOKENS: usize = 128;
/// Lines of ordinary output at the end of a file whose places are kept. More is simply much.
pub const WORK_LINES: usize = 64;
/// Lines of the same process that a rule's `before` patterns look back over.
pub const BEFORE_LINES: usize = 6;
/// Lines after a Python exception that may still belong to its message.
pub const EXCEPTION_LINES: u32 = 8;
/// Lines before an error in Valgrind's XML in which its preamble is looked for.
pub const XML_PREAMBLE_LINES: usize = 2000;
/// Lines before a sanitizer's summary in which its leaks are looked for.
pub const LEAK_LINES: usize = 200;
/// Bytes of a prefix in mid-line. Looking further from every bracket would take quadratic time.
pub const PREFIX_BYTES: usize = 256;
/// Labelled processes whose reports an unlabelled line is offered to.
pub const RECENT_AUTHORS: usize = 4;
/// Frames that a signal handler may have above a trampoline with no name.
pub const HANDLER_FRAMES: usize = 12;
/// Addresses of a report that are tried against the memory maps after it.
pub const PROBED_ADDRESSES: usize = 8;
/// Those maps.
pub const PROBED_MAPS: usize = 4;
/// Bytes kept of a line that is quoted from around a report.
pub const QUOTE_BYTES: usize = 400;
/// Reports of one rule, in one file, that get a look at the lines before them. For a flood that would cost too much.
pub const REPORTS_WITH_SURROUNDINGS: u32 = 48;
/// GPU dispatches kept from before a fault.
pub const DISPATCHES: usize = 8;
/// Processes of one trace whose dispatches are kept: those that launched last.
pub const TRACED_PROCESSES: usize = 8;
/// Arguments, or words of them, kept of one dispatch.
pub const ARGUMENT_WORDS: usize = 256;
/// Bytes kept of one such argument.
pub const ARGUMENT_BYTES: usize = 200;
/// Distinct reports kept of each nature, so that a flood of one kind cannot crowd out another.
pub const DISTINCT_REPORTS: usize = 500;
/// Findings in the report.
pub const FINDINGS: usize = 200;
/// Multi-line reports that are being read at once.
pub const OPEN_REPORTS: usize = 8192;
/// Bytes of the lines that they have taken.
pub const OPEN_REPORTS_BYTES: usize = 128 << 20;
/// Open reports of one process. A further one closes the oldest.
pub const OPEN_REPORTS_OF_ONE: usize = 4;
/// Bytes of text kept of one report.
pub const TRANSCRIPT_BYTES: usize = 256 << 10;
/// Repeats of a report that keep their own lines, besides the last.
pub const REPEAT_SPANS: usize = 6;
/// Processes and hosts that are kept by name for one report.
pub const PROCESSES: usize = 64;
/// Faulting GPU threads kept for one report.
pub const GPU_THREADS: usize = 4096;
/// Places around GPU buffers whose accesses are kept apart for one report: before, within or after each.
pub const GPU_BUFFER_SIDES: usize = 6;
/// Ranks, or ranges of them, whose own line is remembered, over all the reports of a job.
pub const RANK_LINES: usize = 1 << 16;
/// Rows of records that report trouble, for which it is read whom they are about.
pub const RECORD_ROWS: usize = 3000;
/// Lines above such a row in which its table's heading or last such row, or the cgroup of a killed process, is looked for.
pub const RECORD_LINES: usize = 400;
/// Lines above a line of one job's summary in which its id is looked for.
pub const SUMMARY_LINES: usize = 80;
/// Ids that are kept of one job.
pub const JOB_IDS: usize = 1000;
/// Files whose first and last lines are looked at for the labels of ranks that reported nothing.
pub const ROSTER_FILES: usize = 16;
/// Distinct paths that are searched for versions.
pub const VERSIONED_PATHS: usize = 600;
/// Distinct source files that may show which programs the job ran.
pub const SOURCE_PATHS: usize = 5000;
/// Components listed with their versions.
pub const COMPONENTS: usize = 40;
/// The strongest candidates that are compared with all the others for being first.
pub const CONTENDERS: usize = 64;
/// The strongest of them, whose stacks show what software the job uses.
pub const TELLING_CASES: usize = 8;
/// Lines after a bare stack in which its message may come.
pub const STACK_TO_MESSAGE_LINES: u64 = 40;
/// Lines before the run's last trouble, past which an error was outlived by the run.
pub const OUTLIVED_LINES: u64 = 200;
/// Findings that get causes and advice.
pub const ADVISED_FINDINGS: usize = 12;
/// Steps for one finding, besides a group's own and those for other trouble.
pub const STEPS: usize = 5;
/// Runs of one report's lines that are cited one by one.
pub const CITED_RUNS: usize = 24;
/// Binaries that are asked for.
pub const WANTED_BINARIES: usize = 6;
/// Files that the log points to which are asked for.
pub const WANTED_FILES: usize = 2;
/// Non-blank lines from the end of a file in which lines worth reading are looked for.
pub const WORTH_READING_REACH: usize = 400;
/// Non-blank lines that make the end of a file.
pub const TAIL_LINES: usize = 30;
/// Those that make its very end.
pub const ENDING_LINES: usize = 10;
/// Its last lines, which are worth reading whatever they say.
pub const LAST_LINES: usize = 3;
/// Lines worth reading in one file.
pub const WORTH_READING_OF_ONE: usize = 10;
/// Lines worth reading in all.
pub const WORTH_READING: usize = 24;
/// Separate ranges in one set of ranks.
pub const RANK_RANGES: usize = 1 << 18;
/// Those in all the sets of a job's reports.
pub const JOB_RANK_RANGES: usize = 1 << 21;
/// Those that a set may still have after that, and those of one host.
pub const FEW_RANK_RANGES: usize = 512;
/// Hosts whose ranks are remembered.
pub const HOSTS: usize = 20_000;
/// Rows kept of a memory map.
pub const MAP_ROWS: usize = 10_000;
/// The demangler's depth of recursion, which is about five times the nesting of templates.
/// Twice this overflows a 2 MB stack in a debug build.
pub const NAME_DEPTH: u32 = 256;
/// Bytes of a demangled name.
pub const NAME_BYTES: usize = 16 << 10;
/// Bytes that demangling may add to all the frames of a job.
pub const DEMANGLED_BYTES: usize = 16 << 20;
/// Bytes that one compressed file or archive may inflate to.
pub const INFLATED_BYTES: u64 = 64 << 30;
/// Past its first gigabyte, how many times its own size it may inflate to.
pub const INFLATION_RATIO: u64 = 500;
/// Bytes of memory that xz or zstd may ask for. `xz -9` needs 65 MiB.
pub const DICTIONARY_BYTES: u32 = 80 << 20;
/// Bytes of one header of a tar archive, with its long name and attributes.
pub const TAR_HEADER_BYTES: u64 = 1 << 20;
/// Bytes of the names of all the files in archives, and of one zip archive's list of its files.
pub const PACKED_NAMES_BYTES: u64 = 32 << 20;
/// Archives within one another.
pub const NESTING: usize = 2;
/// Bytes of an archive that is opened though it is within a folder or another archive.
pub const NESTED_BYTES: u64 = 32 << 20;
/// Bytes of archives' files that are kept when they are first passed, so that they need not be inflated again.
pub const HELD_BYTES: u64 = 64 << 20;
/// Bytes of further files that are unpacked into memory, where they cannot be streamed.
pub const UNPACKED_BYTES: u64 = 256 << 20;
/// Times that the command reads an archive again, to count the faults of jobs whose logs were not kept.
pub const ARCHIVE_PASSES: usize = 32;
/// Earlier jobs that the command looks into when the latest has no fault.
pub const EARLIER_JOBS: usize = 50;
/// Files given at once, those in archives included.
pub const FILES: usize = 100_000;
/// Files that the report lists with their roles.
pub const LISTED_FILES: usize = 1000;
/// Bytes of a file of numbers that is read in case a message follows them.
pub const NUMBERS_BYTES: u64 = 4 << 20;
/// Bytes of a file that is read though only its name, or only its start, is like a log's.
pub const DOUBTFUL_BYTES: u64 = 64 << 20;
/// Bytes kept of one script, source file or input: its first.
pub const DOCUMENT_BYTES: u64 = 256 << 10;
/// Bytes kept of all of a job's.
pub const DOCUMENTS_BYTES: u64 = 8 << 20;
/// Bytes of cited text kept for each nature of report.
pub const CITED_BYTES: usize = 1 << 20;
/// Bytes kept of one cited line: half from each end.
pub const CITED_LINE_BYTES: usize = 4 << 10;
/// Bytes of a script that is read as the job's, or as one of its helpers.
pub const SCRIPT_BYTES: usize = 64 << 10;
/// Bytes of a directive. A longer one is taken for a comment.
pub const DIRECTIVE_BYTES: usize = 2 << 10;
/// Bytes that all of one script's variables may expand to. Further ones count as unknown.
pub const EXPANDED_BYTES: usize = 16 << 10;
/// Logs, shells' messages and programs, of each, that a script is compared with.
pub const SCRIPT_CLUES: usize = 32;
/// Scripts that the job script sources or runs which are followed.
pub const HELPER_SCRIPTS: usize = 8;
/// Commands of one script that are looked up as such helpers.
pub const HELPER_CALLS: usize = 64;
/// Lines of the inputs that may be the rejected one, past which none is chosen.
pub const RIVAL_LINES: usize = 64;
/// Bytes shown of each line of a listing.
pub const LISTED_LINE_BYTES: usize = 200;
/// Changes in one diff.
pub const EDITS: usize = 64;
/// Bytes of one diff.
pub const DIFF_BYTES: usize = 4 << 10;
/// Core files that are read of those given at once.
pub const CORES: usize = 4096;
/// Those of them whose memory maps are kept.
pub const CORE_MAPS: usize = 64;
/// Threads of one core that are followed.
pub const CORE_THREADS: usize = 4096;
/// Distinct stacks that are kept of them.
pub const CORE_STACKS: usize = 48;
/// Frames of each: the innermost ones.
pub const CORE_FRAMES: usize = 128;
/// Segments of one core.
pub const CORE_SEGMENTS: usize = 1 << 18;
/// Bytes of its list of mapped files.
pub const CORE_PATHS_BYTES: usize = 16 << 20;
/// Files among those that may be binaries.
pub const CORE_MODULES: usize = 4096;
/// Bytes of a stack that are scanned to get past one library.
pub const CORE_SCAN_BYTES: u64 = 64 << 10;
/// Work on the stacks of one core, in words scanned.
pub const CORE_WORK: usize = 1 << 23;
/// Bytes of a process's environment in which its rank is looked for.
pub const CORE_ENVIRONMENT_BYTES: u64 = 256 << 10;
/// Executables and libraries given with one job.
pub const BINARIES: usize = 256;
/// Frames that are tried as a clue to where one was loaded.
pub const BIAS_CLUES: usize = 3;
/// Addresses that each clue may suggest.
pub const BIAS_GUESSES: usize = 64;
/// Warnings about binaries.
pub const BINARY_WARNINGS: usize = 6;
/// Bytes of symbols and debug information read from one binary. WebAssembly has 4 GiB for everything.
pub const BINARY_BYTES: u64 = if cfg!(target_pointer_width = "64") { 16 << 30 } else { 1 << 30 };
/// Bytes of a log's start, and of its end, that are kept for comparing it with a good run's.
pub const COMPARED_BYTES: usize = 256 << 10;
/// Bytes of all of a job's logs that are kept for that. Later files get less.
pub const COMPARED_JOB_BYTES: usize = 2 << 20;
/// Lines of those that are compared.
pub const COMPARED_LINES: usize = 50_000;
/// Words and values of one line that are compared.
pub const COMPARED_TOKENS: usize = 2048;
/// Kinds of line in only one run that are tried against the other's.
pub const UNPAIRED_LINES: usize = 2000;
/// Modules of each run that are compared.
pub const COMPARED_MODULES: usize = 500;
/// Scripts and inputs that are compared with the good run's.
pub const COMPARED_DOCUMENTS: usize = 16;
/// Changes since the good run that are listed.
pub const CHANGES: usize = 12;
/// Messages that no rule knows which are listed as noise because the good run has them too.
pub const FAMILIAR_MESSAGES: usize = 3;
/// Other jobs that the command looks into for one that worked.
pub const GOOD_RUN_CANDIDATES: usize = 8;
/// Bytes of their logs.
pub const GOOD_RUN_CANDIDATE_BYTES: u64 = 64 << 20;
/// Distinct stacks in the merged tree.
pub const VIEW_STACKS: usize = 48;
/// Frames that are pinned on a memory map: the innermost.
pub const VIEW_PINS: usize = 32;
/// Mappings that are listed in one fold of it.
pub const VIEW_MAPPINGS: usize = 200;
/// Distinct codes that are explained of one log.
pub const VIEW_CODES: usize = 24;
/// Characters of a link that context may fill. Only lines that the diagnosis needs take it further.
pub const LINK_AIM_CHARS: usize = 2000;
/// Characters of a link. GitHub stops rendering longer ones, and Slack cuts them.
pub const LINK_CHARS: usize = 4000;
/// Bytes that a link may inflate to.
pub const LINK_PAYLOAD_BYTES: usize = 512 << 10;
/// Lines that a link may say a file has.
pub const LINK_LINE_NUMBER: u64 = 1 << 36;
/// Ranges of one set of ranks that a link lists.
pub const LINK_RANK_RANGES: usize = 32;
/// Findings that a link summarises.
pub const LINK_FINDINGS: usize = 24;
/// Runs of lines that it lists for each, unless it holds the whole log.
pub const LINK_SPANS: usize = 3;
/// Frames marked "not my code" that it remembers.
pub const LINK_DISOWNED: usize = 16;
/// Claims that it carries in the sender's words.
pub const LINK_REMARKS: usize = 3;
/// Steps that it carries from the sender's script or input.
pub const LINK_STEPS: usize = 2;
/// Bytes of the sender's own lines that it and the Markdown report carry, on request.
pub const SHARED_OWN_BYTES: usize = 1500;
/// Bytes of what it says of the good run, on request.
pub const LINK_GOOD_RUN_BYTES: usize = 1200;
/// Claims that it hides.
pub const LINK_HIDDEN_CLAIMS: usize = 16;
/// Characters that its series may take.
pub const LINK_SERIES_CHARS: usize = 900;
/// Series that it holds.
pub const LINK_SERIES: usize = 4;
/// Points of each, and of the good run beside it.
pub const LINK_POINTS: usize = 256;
/// Marks on each.
pub const LINK_MARKS: usize = 8;
/// Characters of the sender's note.
pub const NOTE_CHARS: usize = 500;
/// Characters of the Markdown report.
pub const MARKDOWN_CHARS: usize = 30_000;
/// Bytes of the log that it quotes.
pub const MARKDOWN_EVIDENCE_BYTES: usize = 12_000;
/// Characters of a reply to the job's owner, which has fewer.
pub const REPLY_CHARS: usize = 1500;
/// Characters of a "report this" address. Web servers commonly refuse more than 8 kB.
pub const REPORT_URL_CHARS: usize = 7000;
/// Characters of a "report this" address that opens a mail program.
pub const MAILTO_CHARS: usize = 2000;
/// Private values of one form that are learnt from a log. Further ones share a stand-in.
pub const REDACTED_VALUES: usize = 50_000;
/// A job with no more text than this is kept whole in the report.
pub const WHOLE_LOG_BYTES: usize = 64 << 10;

#[cfg(test)]
mod tests {
    #[test]
    fn the_manual_names_every_limit() {
        let manual = std::fs::read_to_string("../docs/limits.md").unwrap();
        let lines = include_str!("limits.rs").lines();
        let names = lines.filter_map(|line| Some(line.strip_prefix("pub const ")?.split_once(':')?.0));
        let unnamed: Vec<_> = names.filter(|name| !manual.contains(&format!("`{name}`"))).collect();
        assert_eq!(unnamed, [""; 0]);
    }
}
