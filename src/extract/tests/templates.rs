//! Telling a page's content from the site around it.

use super::pages::*;

#[track_caller]
fn assert_only(html: &str, wanted: &[&str]) {
    let markdown = markdown(html);
    for part in wanted {
        assert!(
            markdown.contains(part),
            "{part:?} is missing from:\n{markdown}"
        );
    }
    assert!(!markdown.contains("Chrome"), "{markdown}");
}

#[test]
fn an_article_comes_whole_and_without_its_comments() {
    let comment = |n| {
        format!(
            "<li class=comment><b>Chrome reader {n}</b><p>Chrome says: {}</p></li>",
            PROSE[n]
        )
    };
    let content = format!(
        "<h1>Better bread</h1><div class=txt>{}<h2>Timing</h2>{}<table><tr><th>Step<th>Hours<tr><td>Rise<td>5</table>\
         <ul><li>Flour<ul><li><a href=/rye>Rye</a></ul><li>Salt</ul><pre>bake --hot</pre><h3>Cooling</h3>{}</div>\
         <div class=share><a href=/f>Chrome share</a></div><ol id=comments>{}</ol>{BANNER}",
        paragraphs(&PROSE[..2]),
        paragraphs(&PROSE[2..4]),
        paragraphs(&PROSE[4..]),
        (0..4).map(comment).collect::<String>(),
    );
    let page = in_template(
        "<title>Better bread</title><meta property=og:type content=article>",
        &content,
    );
    let parts = [
        "# Better bread",
        "## Timing",
        "| Rise | 5 |",
        "- Flour\n  - [Rye]",
        "bake --hot",
        "### Cooling",
    ];
    assert_only(&page, &[parts, PROSE].concat());
    assert!(!text(&page).contains("cookies"));
}

#[test]
fn every_post_of_a_thread_is_content() {
    let post = |(n, text)| {
        format!(
            "<div class=message><div class=message-user><a href=/u/{n}>baker{n}</a></div>\
             <div class=message-body>{text}</div><div class=actions><a href=/r>Reply</a></div></div>"
        )
    };
    let posts: String = PROSE.iter().enumerate().map(post).collect();
    assert_only(
        &in_template(
            "<title>Flat loaves</title>",
            &format!("<h1>Flat loaves</h1>{posts}"),
        ),
        &PROSE,
    );
}

#[test]
fn the_entries_of_a_listing_are_content() {
    let names = [
        "Rye",
        "Spelt",
        "Barley",
        "Einkorn",
        "Emmer",
        "Durum",
        "Millet",
        "Buckwheat",
    ];
    let card = |name| {
        format!(
            "<div class=product-card><h3><a href=/p>{name} flour, stone ground</a></h3><span class=price>$4.50</span></div>"
        )
    };
    let content = format!(
        "<h1>Flours</h1><p>{}</p><div class=grid>{}</div>",
        PROSE[0],
        names.map(card).concat()
    );
    assert_only(&in_template("<title>Flours</title>", &content), &names);
}

#[test]
fn right_to_left_and_unspaced_scripts_come_whole() {
    for sentence in [
        "يحتاج العجين إلى الوقت أكثر مما يحتاج إلى العجن، فاتركه في مكان دافئ حتى يتضاعف حجمه.",
        "הבצק זקוק לזמן יותר מאשר ללישה, ולכן כדאי להשאיר אותו במקום חמים עד שיכפיל את נפחו.",
        "خمیر بیشتر از ورز دادن به زمان نیاز دارد و در جای گرم بهتر ور می\u{200C}آید.",
        "生地に必要なのは、こねることよりも時間です。暖かい場所で二倍になるまで待ちましょう。",
        "面团需要的是时间，而不是反复揉搓。把它放在温暖的地方，等体积变成两倍。",
        "반죽에는 치대는 것보다 시간이 더 필요합니다. 따뜻한 곳에서 두 배가 될 때까지 기다리세요.",
        "แป้งโดต้องการเวลามากกว่าการนวด ควรพักไว้ในที่อุ่นจนขึ้นเป็นสองเท่า",
    ] {
        let texts: Vec<String> = (1..6)
            .map(|n| format!("{n} {}", sentence.repeat(1 + n % 3)))
            .collect();
        let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
        let heading: String = sentence.chars().take(9).collect();
        let content = format!(
            "<h1>{heading}</h1><div>{}<h2>{heading}2</h2>{}</div>",
            paragraphs(&texts[..2]),
            paragraphs(&texts[2..])
        );
        let subheading = format!("## {heading}2");
        for page in [in_template("", &content), content] {
            assert_only(&page, &[&texts[..], &[&subheading]].concat());
        }
    }
    assert_eq!(
        text("<p><ruby>生地<rt>きじ</rt></ruby>を<b>寝</b>かせる</p>"),
        "生地を寝かせる"
    );
}

#[test]
fn a_plain_page_is_taken_at_its_word() {
    let body = paragraphs(&PROSE);
    for page in [
        format!(
            "<header>Chrome</header><nav>Chrome</nav><main>{body}</main><aside>Chrome</aside><footer>Chrome</footer>"
        ),
        format!(
            "<div><a href=/>Chrome</a> | <a href=/b>Chrome</a></div>{body}<div class=navfooter>Chrome</div>"
        ),
        format!(
            "<form><div class='has-sidebar menu-closed'>{body}</div></form><div id=footer>Chrome</div>"
        ),
    ] {
        assert_eq!(text(&page), PROSE.join("\n\n"));
    }
}

#[test]
fn a_wrappers_name_does_not_condemn_the_page() {
    for class in [
        "cmp-container",
        "menu-wrap",
        "cookie-bar-open",
        "comments-open",
        "modal-host",
    ] {
        let page = in_template(
            "",
            &format!(
                "<div class={class}><h1>Bread</h1>{}</div>{BANNER}",
                paragraphs(&PROSE)
            ),
        );
        assert_only(&page, &PROSE);
    }
}
