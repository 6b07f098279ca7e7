fn main() {
    // The gallery is compiled in, and Cargo would not notice a file that is added to it.
    println!("cargo::rerun-if-changed=../../../workflows");
}
