//! Prints a page as Markdown, if its site lets a model have it:
//! `cargo run --example read_page -- URL`.

use wellread::{Reader, Sealed, Settings};

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let address = std::env::args()
        .nth(1)
        .ok_or("give the address of a page")?;
    let reader = Reader::open(Settings::load(None)?).await?;
    let page = reader.fetch(&address).await?;
    match (page.reason(), page.content().and_then(Sealed::for_model)) {
        (None, Some(open)) => println!("{}", open.markdown()),
        (reason, _) => eprintln!(
            "{}: {}",
            page.outcome().as_str(),
            reason.unwrap_or_default()
        ),
    }
    reader.close().await;
    Ok(())
}
