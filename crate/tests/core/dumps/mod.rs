//! PyTorch's flight-recorder dumps, which these tests generate.

#[cfg(feature = "cli")]
mod command_line;
mod reading;
mod reasoning;
mod recorder;
