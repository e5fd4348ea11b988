//! A device pointer used by the host or by an MPI that is not GPU-aware, and a host pointer used by a kernel.

use super::Subject;
use crate::diagnose::advice::mentions;
use crate::diagnose::responsibility::library_on_the_way;
use crate::report::{Class, Confidence, Device, Finding, Step};

/// Where Linux puts a position-independent program and its heap on x86-64.
const HOST_HEAP: std::ops::Range<u64> = 0x5500_0000_0000..0x5700_0000_0000;

pub fn add(subject: &Subject<'_>, finding: &mut Finding) {
    let event = subject.case.event();
    let Some(address) =
        finding.address.filter(|_| matches!(finding.class, Class::InvalidAccess | Class::OutOfBounds))
    else {
        return;
    };
    if finding.device == Device::Gpu {
        if HOST_HEAP.contains(&address.0)
            && event.block.is_none_or(|block| block.offset.unsigned_abs() > 1 << 36)
        {
            let text = format!(
                "A host pointer was passed to the kernel: {address} is where the host keeps its heap and globals, far from any GPU allocation."
            );
            finding.causes.push(subject.claim(text, Confidence::Likely));
        }
        return;
    }
    // GPU memory is reserved in the host's address space too, but without permissions.
    if !event.fact("reason").is_some_and(|reason| reason.contains("invalid permissions"))
        || address.0 < 1 << 32
    {
        return;
    }
    if library_on_the_way(finding).is_some_and(|(_, library)| library.mpi) {
        let text = "A GPU buffer was passed to an MPI that is not GPU-aware, or has that turned off: MPI copied from memory that is mapped but closed to the host.";
        finding.causes.push(subject.claim(text, Confidence::Likely));
        let text = "Check that your MPI can take GPU buffers. With Open MPI this must print `true`; Cray MPICH needs `MPICH_GPU_SUPPORT_ENABLED=1` and its GTL library.";
        let command = Some("ompi_info --parsable --all | grep mpi_built_with_cuda_support:value".to_owned());
        finding.next.push(Step { text: text.to_owned(), command, ..Step::default() });
    } else {
        let confidence = if mentions(subject.diagnosis, &["CUDA", "ROC"]) {
            Confidence::Likely
        } else {
            Confidence::Possible
        };
        let text = "The memory is mapped but closed to this access: a device pointer used on the host, or a write to read-only data.";
        finding.causes.push(subject.claim(text, confidence));
    }
}
