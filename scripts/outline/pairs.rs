//! Shows rankings to `train.py` as the outline sees them: a line of JSON for each line of JSON.

use std::error::Error;
use std::io::stdin;

use wellread::internals::report::outline_training::answer;

fn main() -> Result<(), Box<dyn Error>> {
    for line in stdin().lines() {
        println!("{}", answer(&serde_json::from_str(&line?)?)?);
    }
    Ok(())
}
