//! The browser has no network: each way out in `leaks.js` is tried against a listener of its own on
//! loopback.

use std::collections::BTreeMap;
use std::net::{TcpListener, TcpStream, UdpSocket};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};

use super::*;

const ATTEMPTS: &str = include_str!("leaks.js");
/// Without this Chromium itself stops some connections to loopback, and would hide a leak.
const LOOPBACK_IS_PUBLIC: &str = "--ip-address-space-overrides=127.0.0.1:0=public";
/// Even a control reaches nothing but this machine.
const LOOPBACK_ONLY: &str =
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost";

/// A TCP and a UDP socket on one port for each attempt.
struct Listeners {
    sockets: Vec<(&'static str, TcpListener, UdpSocket)>,
    /// Connections stay open and unanswered, or Chromium would replace the page with its error
    /// page.
    heard: Mutex<BTreeMap<&'static str, Vec<TcpStream>>>,
}

impl Listeners {
    fn open() -> Arc<Self> {
        let names = ATTEMPTS
            .lines()
            .filter_map(|line| Some(line.strip_prefix("  ")?.split_once(": (")?.0));
        let listen = |name| {
            until("a free port", || {
                let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
                let udp = UdpSocket::bind(tcp.local_addr().unwrap()).ok()?;
                tcp.set_nonblocking(true)
                    .and(udp.set_nonblocking(true))
                    .unwrap();
                Some((name, tcp, udp))
            })
        };
        Arc::new(Self {
            sockets: names.map(listen).collect(),
            heard: Mutex::default(),
        })
    }

    /// The attempts that have got through, after waiting at most `patience` for `count` of them.
    fn heard(&self, count: usize, patience: Duration) -> Vec<&'static str> {
        let give_up = Instant::now() + patience;
        loop {
            std::thread::sleep(Duration::from_millis(50));
            let mut heard = self.heard.lock().unwrap();
            for (name, tcp, udp) in &self.sockets {
                let connection = tcp.accept().ok().map(|(stream, _)| stream);
                if connection.is_some() || udp.recv(&mut [0]).is_ok() {
                    heard.entry(*name).or_default().extend(connection);
                }
            }
            if heard.len() >= count || Instant::now() >= give_up {
                return heard.keys().copied().collect();
            }
        }
    }

    /// Serves a page that makes every attempt, and finishes once `expected` of them are heard or
    /// `patience` is over. Its address is the server's own, because service workers and
    /// WebTransport need a secure context.
    fn serve(self: &Arc<Self>, web: &Web, expected: usize, patience: Duration) -> String {
        let listeners = self.clone();
        web.handle("*/done", move |_| {
            Reply::text(listeners.heard(expected, patience).join(" "))
        });
        let address = |(name, tcp, _): &(&str, TcpListener, _)| {
            (name.to_string(), tcp.local_addr().unwrap().to_string())
        };
        let to = Value::from_iter(self.sockets.iter().map(address));
        let url = |name: &str| format!("http://{}/", to[name].as_str().unwrap());
        web.route(
            "*/",
            shell(&format!(
                "{ATTEMPTS}; attempt({to}); done.then(() => show('alpha'))"
            )),
        )
        .route("*/hop", Reply::redirect(&url("redirect_hop")))
        .route("*/download", Reply::redirect(&url("download")))
        .route(
            "*/worker.js",
            script(&format!("fetch('{}')", url("service_worker"))),
        )
        .route(
            "*/frame",
            Reply::html(format!(
                "<script>fetch('{}')</script>",
                url("cross_site_frame")
            )),
        );
        format!("http://{}/", web.address)
    }
}

/// What gets through when the bot reads the page, with `launch` starting its Chromium.
fn leaks_of_a_read(launch: &str, expected: usize) -> Vec<&'static str> {
    let web = Web::start();
    let listeners = Listeners::open();
    let url = listeners.serve(&web, expected, Duration::from_secs(12));
    let mut bot = Bot::new(&web);
    bot.configure(&format!("ports = [{}]", web.address.port()));
    stand_in(&mut bot, launch);
    assert_says(&bot.fetch(&url), "text", "alpha");
    let mut paths = web.paths("");
    paths.sort();
    assert_eq!(paths, ["/", "/done", "/hop", "/robots.txt"]);
    listeners.heard(0, Duration::ZERO)
}

#[test]
fn nothing_gets_out() {
    let Some((chromium, _permit)) = chromium() else {
        return;
    };
    assert_eq!(
        leaks_of_a_read(
            &format!(r#"exec {chromium:?} "$@" {LOOPBACK_IS_PUBLIC}"#),
            0
        ),
        [""; 0]
    );
}

#[test]
fn control_without_the_network_flags_sockets_get_out_of_the_same_read() {
    let Some((chromium, _permit)) = chromium() else {
        return;
    };
    let launch = format!(
        r#"for flag; do
            shift
            case $flag in
                --host-resolver*|--proxy*|--webrtc*|--disable-quic) ;;
                *) set -- "$@" "$flag"
            esac
        done
        exec {chromium:?} "$@" {LOOPBACK_IS_PUBLIC} "{LOOPBACK_ONLY}""#
    );
    assert_eq!(
        leaks_of_a_read(&launch, 4),
        ["web_rtc_tcp", "web_rtc_udp", "web_socket", "web_transport"]
    );
}

#[test]
fn control_everything_gets_out_of_a_plain_chromium() {
    let Some((chromium, _permit)) = chromium() else {
        return;
    };
    let web = Web::start();
    let listeners = Listeners::open();
    let home = tempfile::tempdir().unwrap();
    let mut browser = Command::new(chromium)
        .args([
            "--headless",
            "--no-sandbox",
            "--disable-gpu",
            "--no-first-run",
            "--disable-popup-blocking",
        ])
        .args([
            LOOPBACK_IS_PUBLIC,
            LOOPBACK_ONLY,
            "--no-proxy-server",
            "--user-data-dir=profile",
        ])
        .arg(listeners.serve(&web, 20, Duration::from_secs(60)))
        .current_dir(&home)
        .env("HOME", home.path())
        .env("TMPDIR", ".")
        .process_group(0)
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let heard = listeners.heard(21, Duration::from_secs(90));
    kill_process_group(Pid::from_child(&browser), Signal::KILL).unwrap();
    browser.wait().unwrap();
    assert_eq!(heard.len(), 21, "only {heard:?}");
}
