//! Files of addresses, as the commands take them. `src/imports/tests` has the forms of such files.

use crate::support::{Bot, Reply, Web, field};

#[test]
fn the_addresses_of_an_export_are_read() {
    let web = Web::start();
    web.route("*/page", Reply::text("A hive needs morning sun."));
    let bot = Bot::new(&web);
    bot.write(
        "export.csv",
        "Position;URL\r\n2;http://b.test/page\r\n1;http://a.test/page\r\n",
    );
    let pages = bot.lines(&["fetch", "--urls", "export.csv"]);
    // Pages are printed as they arrive.
    let mut urls = field(&pages, "url");
    urls.sort();
    assert_eq!(urls, ["http://a.test/page", "http://b.test/page"]);
    assert_eq!(field(&pages, "outcome"), ["read", "read"]);
}

#[test]
fn a_file_without_addresses_is_named_with_what_to_do() {
    let bot = Bot::new(&Web::start());
    bot.write("ideas.csv", "Keyword,Volume\ntea,100\n");
    let message = bot.fail(&["fetch", "--urls", "ideas.csv"]);
    assert!(
        message.contains("ideas.csv is a list of keywords"),
        "{message}"
    );
    assert!(message.contains("Include SERPs"), "{message}");
}
