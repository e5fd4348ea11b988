//! Diagnoses a few lines while the page loads.
//!
//! A browser compiles each function when it is first called, and the rules are read when first needed. That
//! takes several times as long as an ordinary log does, so it is got over with before the user is waiting.

use firstfault::Analyser;
use firstfault_protocol::{Diagnosis, Failure, Rehearse};

use crate::Serve;
use crate::job::{Job, site};
use crate::task::Task;

/// It passes through the parts that most logs do.
const LOG: &str = "\
step 41: residual 1.5e-03
ERROR: cannot continue
==71== Invalid write of size 4
==71==    at 0x4011A9: _ZN4Mesh6refineEi (mesh.cpp:12)
==71==  Address 0x4a43080 is 0 bytes after a block of size 64 alloc'd
CUDA error at solve.cu:18: an illegal memory access was encountered
*** Error in `./app': free(): invalid pointer: 0x0000000001a2b010 ***
/lib64/libmpi.so.40(MPI_Send+0x45)[0x7f3a00001045]
./app[0x4011a9]
======= Memory map: ========
00400000-00402000 r-xp 00000000 08:01 12 /home/app
[n1:04211] *** Process received signal ***
[n1:04211] Signal: Aborted (6)
srun: error: n1: task 3: Aborted
";

impl Serve for Rehearse {
    async fn serve(self, _: &Task) -> Result<Diagnosis, Failure> {
        let mut analyser = Analyser::with_site(&site());
        let analysis = firstfault_feed::feed(&mut analyser, LOG.as_bytes()).and_then(|()| analyser.finish());
        let analysis = analysis.map_err(|error| Failure::Refused(error.to_string()))?;
        Ok(Job { analysis, texts: Vec::new(), link: None }.diagnosis())
    }
}
