const WORD: &str = "usage";

fn main() {
    let count = std::env::args().count();
    println!("{WORD} {}", itoa::Buffer::new().format(count));
}

#[test]
fn word() {
    assert!(WORD.starts_with('u'));
}
