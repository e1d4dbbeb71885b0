//! Links the program at a fixed address, as GCC's own compilers are. A build starts it again for each
//! run of dxc's library, and relocating it took a third of that start. Libraries still move at random.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
