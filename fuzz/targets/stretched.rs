#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| plandiff_fuzz::stretched(bytes));
