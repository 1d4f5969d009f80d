# A Rust static library submits an entry with the inventory crate from a module that nothing calls.
build() {
  mkdir -p src .cargo
  printf '%s\n' '[source.crates-io]' 'replace-with = "debian"' '[source.debian]' 'directory = "/usr/share/cargo/registry"' >.cargo/config.toml
  printf '%s\n' '[package]' 'name = "mine"' 'version = "0.1.0"' 'edition = "2021"' '[lib]' 'crate-type = ["staticlib"]' '[dependencies]' 'inventory = "0.3"' >Cargo.toml
  cat >src/lib.rs <<'C'
pub struct Tool { pub name: &'static str, pub run: fn() -> u32 }
inventory::collect!(Tool);
inventory::submit! { Tool { name: "Alpha", run: || 1 } }
#[no_mangle] pub extern "C" fn list() { for tool in inventory::iter::<Tool> { println!("{}", tool.name); } }
mod beta { fn run() -> u32 { 2 } inventory::submit! { crate::Tool { name: "Beta", run } } }
C
  echo 'void list(void); int main(void) { list(); }' >main.c
  cargo build -q -j1 --offline
  gcc -c main.c
}
link=(gcc main.o target/debug/libmine.a -o app)
intended=(Alpha Beta)
