//! A server on loopback that plays any number of sites and keeps their logs.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    /// With the port, if the address names one.
    pub host: String,
    /// With the query.
    pub path: String,
    /// By lower-case name.
    pub headers: HashMap<String, String>,
    pub body: Vec<u8>,
    pub start: Instant,
    /// Just before the answer's last write.
    pub end: Instant,
}

type Stream = Arc<dyn Fn(&mut TcpStream) -> io::Result<()> + Send + Sync>;

#[derive(Clone)]
pub struct Reply {
    status: u16,
    headers: Vec<(String, Vec<u8>)>,
    body: Vec<u8>,
    delay: Duration,
    stream: Option<Stream>,
}

impl Reply {
    pub fn new(media_type: impl AsRef<[u8]>, body: impl Into<Vec<u8>>) -> Self {
        let reply = Self {
            status: 200,
            headers: Vec::new(),
            body: body.into(),
            delay: Duration::ZERO,
            stream: None,
        };
        reply.header("Content-Type", media_type)
    }

    pub fn html(body: impl Into<Vec<u8>>) -> Self {
        Self::new("text/html; charset=utf-8", body)
    }

    pub fn text(body: impl Into<Vec<u8>>) -> Self {
        Self::new("text/plain", body)
    }

    pub fn empty(status: u16) -> Self {
        Self::text("").status(status)
    }

    pub fn redirect(location: &str) -> Self {
        Self::empty(302).header("Location", location)
    }

    pub fn status(self, status: u16) -> Self {
        Self { status, ..self }
    }

    pub fn header(mut self, name: &str, value: impl AsRef<[u8]>) -> Self {
        self.headers.push((name.into(), value.as_ref().into()));
        self
    }

    pub fn after(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }

    /// A body of no stated length, which `write` sends.
    pub fn streamed(
        self,
        write: impl Fn(&mut TcpStream) -> io::Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self {
            stream: Some(Arc::new(write)),
            ..self
        }
    }

    fn bytes(&self) -> Vec<u8> {
        let mut bytes = format!("HTTP/1.1 {} X\r\nConnection: close\r\n", self.status).into_bytes();
        if self.stream.is_none() {
            bytes.extend(format!("Content-Length: {}\r\n", self.body.len()).bytes());
        }
        for (name, value) in &self.headers {
            bytes.extend([name.as_bytes(), b": ", value, b"\r\n"].concat());
        }
        [&bytes, &b"\r\n"[..], &self.body].concat()
    }
}

type Handler = Arc<dyn Fn(&Request) -> Reply + Send + Sync>;

#[derive(Default)]
struct State {
    routes: HashMap<String, Handler>,
    log: Vec<Request>,
}

#[derive(Clone)]
pub struct Web {
    pub address: SocketAddr,
    state: Arc<Mutex<State>>,
}

impl Web {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let web = Self {
            address: listener.local_addr().unwrap(),
            state: Arc::default(),
        };
        let server = web.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let server = server.clone();
                std::thread::spawn(move || server.serve(stream));
            }
        });
        web
    }

    /// `route` is `a.test/path?query`, `a.test/path` for any query, or `a.test/*` for every path
    /// but `/robots.txt`. `*` stands for any host. Whatever has no route is a 404.
    pub fn route(&self, route: &str, reply: Reply) -> &Self {
        self.handle(route, move |_| reply.clone())
    }

    /// Replies in turn; the last one repeats.
    pub fn sequence(&self, route: &str, replies: impl Into<Vec<Reply>>) -> &Self {
        let replies = Mutex::new(replies.into());
        self.handle(route, move |_| {
            let mut replies = replies.lock().unwrap();
            if replies.len() > 1 {
                replies.remove(0)
            } else {
                replies[0].clone()
            }
        })
    }

    pub fn handle(
        &self,
        route: &str,
        handler: impl Fn(&Request) -> Reply + Send + Sync + 'static,
    ) -> &Self {
        self.state
            .lock()
            .unwrap()
            .routes
            .insert(route.into(), Arc::new(handler));
        self
    }

    /// The requests to a domain and its subdomains, in the order of their arrival. `""` gives all.
    pub fn requests(&self, domain: &str) -> Vec<Request> {
        let is_to = |request: &&Request| {
            domain.is_empty()
                || request.host == domain
                || request.host.ends_with(&format!(".{domain}"))
        };
        self.state
            .lock()
            .unwrap()
            .log
            .iter()
            .filter(is_to)
            .cloned()
            .collect()
    }

    pub fn paths(&self, domain: &str) -> Vec<String> {
        self.requests(domain)
            .into_iter()
            .map(|request| request.path)
            .collect()
    }

    /// The time from each answer's end to the next request, zero where they overlap.
    pub fn gaps(&self, domain: &str) -> Vec<Duration> {
        self.requests(domain)
            .windows(2)
            .map(|pair| pair[1].start.saturating_duration_since(pair[0].end))
            .collect()
    }

    fn serve(&self, mut stream: TcpStream) -> io::Result<()> {
        let request = read_request(&stream)?;
        let (handler, place) = {
            let mut state = self.state.lock().unwrap();
            state.log.push(request.clone());
            let any = if request.path == "/robots.txt" {
                "/robots.txt"
            } else {
                "/*"
            };
            let paths = [&request.path, request.path.split('?').next().unwrap(), any];
            let mut routes = [&request.host, "*"]
                .into_iter()
                .flat_map(|host| paths.map(|path| format!("{host}{path}")));
            (
                routes.find_map(|route| state.routes.get(&route).cloned()),
                state.log.len() - 1,
            )
        };
        let reply = handler.map_or_else(|| Reply::empty(404), |handler| handler(&request));
        std::thread::sleep(reply.delay);
        self.state.lock().unwrap().log[place].end = Instant::now();
        stream.write_all(&reply.bytes())?;
        reply.stream.map_or(Ok(()), |write| write(&mut stream))
    }
}

fn read_request(stream: &TcpStream) -> io::Result<Request> {
    let mut reader = BufReader::new(stream);
    let lines: Vec<String> = reader
        .by_ref()
        .lines()
        .map_while(|line| line.ok().filter(|l| !l.is_empty()))
        .collect();
    let start = Instant::now();
    let mut first = lines
        .first()
        .ok_or(io::ErrorKind::UnexpectedEof)?
        .split(' ')
        .map(String::from);
    let pairs = lines[1..].iter().filter_map(|line| line.split_once(':'));
    let headers: HashMap<_, _> = pairs
        .map(|(name, value)| (name.to_lowercase(), value.trim().to_owned()))
        .collect();
    let mut body = vec![
        0;
        headers
            .get("content-length")
            .map_or(0, |length| length.parse().unwrap())
    ];
    reader.read_exact(&mut body)?;
    let method = first.next().unwrap_or_default();
    let path = first.next().unwrap_or_default();
    let host = headers.get("host").cloned().unwrap_or_default();
    Ok(Request {
        method,
        host,
        path,
        headers,
        body,
        start,
        end: start,
    })
}
