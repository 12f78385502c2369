//! Sets the size of the module's stack.

/// Twice what the deepest plan allowed takes in a native debug build. The default is 1 MiB.
const STACK_BYTES: usize = 4 << 20;

fn main() {
    println!("cargo::rustc-link-arg-cdylib=-zstack-size={STACK_BYTES}");
    println!("cargo::rerun-if-changed=build.rs");
}
