//! The real binary, in a fresh folder.

use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use serde_json::Value;
use sqlx::Row;
use tempfile::TempDir;

use super::Web;
use super::database::{Postgres, query};

pub const USER_AGENT: &str = "TestBot/1.0 (+https://owner.test/bot)";

pub struct Bot {
    pub folder: TempDir,
    pub database: String,
    /// The whole environment but PATH and HOME. Any setting can be given here, as in
    /// `WELLREAD_NETWORK__TDMREP`.
    pub env: Vec<(String, String)>,
    _postgres: Option<Postgres>,
}

/// Runs a test on SQLite and, side by side, on PostgreSQL.
pub fn on_both_databases(test: impl Fn(&Web, Bot) + Sync) {
    let postgres = Postgres::create();
    let run = |postgres| {
        let web = Web::start();
        test(&web, Bot::with(&web, postgres));
    };
    std::thread::scope(|scope| {
        if postgres.is_some() {
            let name = format!(
                "{} on PostgreSQL",
                std::thread::current().name().unwrap_or_default()
            );
            std::thread::Builder::new()
                .name(name)
                .spawn_scoped(scope, || run(postgres))
                .unwrap();
        }
        run(None);
    });
}

impl Bot {
    pub fn new(web: &Web) -> Self {
        Self::with(web, None)
    }

    pub fn on_postgres(web: &Web) -> Option<Self> {
        Some(Self::with(web, Some(Postgres::create()?)))
    }

    fn with(web: &Web, postgres: Option<Postgres>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let sqlite = || format!("sqlite://{}", folder.path().join("wellread.db").display());
        let database = postgres.as_ref().map_or_else(sqlite, Postgres::address);
        let bot = Self {
            folder,
            database,
            env: Vec::new(),
            _postgres: postgres,
        };
        let settings = format!(
            "database = {:?}\nkeys = {:?}\n\
             [identity]\nname = 'TestBot'\nurl = 'https://owner.test/bot'\norigin = 'https://app.owner.test'\n\
             contact = 'bot@owner.test'\negress = ['192.0.2.0/28']\n\
             [network]\nallow = ['127.0.0.1']\nhosts = {{ test = '{}' }}\n",
            bot.database,
            bot.path("keys"),
            web.address
        );
        bot.write("wellread.toml", settings);
        bot
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    /// Appends to the settings, whose last table is `[network]`.
    pub fn configure(&self, toml: &str) {
        self.write(
            "wellread.toml",
            std::fs::read_to_string(self.path("wellread.toml")).unwrap() + toml + "\n",
        );
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wellread"));
        command
            .args(arguments)
            .current_dir(&self.folder)
            .stdin(Stdio::null())
            .env_clear();
        command
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("HOME", self.folder.path())
            .envs(self.env.clone());
        command
    }

    /// Standard output of a command that must succeed.
    #[track_caller]
    pub fn run(&self, arguments: &[&str]) -> String {
        let Output {
            status,
            stdout,
            stderr,
        } = self.command(arguments).output().unwrap();
        let stderr = String::from_utf8_lossy(&stderr);
        assert!(
            status.success(),
            "{arguments:?} ended with {status}: {stderr}"
        );
        assert!(!stderr.contains("panicked"), "{arguments:?}: {stderr}");
        String::from_utf8(stdout).unwrap()
    }

    /// Standard error of a command that must fail.
    #[track_caller]
    pub fn fail(&self, arguments: &[&str]) -> String {
        let Output { status, stderr, .. } = self.command(arguments).output().unwrap();
        let stderr = String::from_utf8_lossy(&stderr).into_owned();
        assert!(
            matches!(status.code(), Some(1..100)),
            "{arguments:?} ended with {status}: {stderr}"
        );
        stderr
    }

    /// Every JSON value that a command prints under `--format json`.
    #[track_caller]
    pub fn lines(&self, arguments: &[&str]) -> Vec<Value> {
        let output = self.run(&[arguments, &["--format", "json"]].concat());
        serde_json::Deserializer::from_str(&output)
            .into_iter()
            .map(Result::unwrap)
            .collect()
    }

    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        let [value] = self.lines(arguments).try_into().unwrap();
        value
    }

    /// The fetched pages, in the order of `urls`.
    #[track_caller]
    pub fn fetch_all(&self, urls: &[&str], flags: &[&str]) -> Vec<Value> {
        let pages = self.lines(&[&["fetch"], urls, flags].concat());
        urls.iter()
            .map(|url| {
                pages
                    .iter()
                    .find(|page| page["url"] == *url)
                    .unwrap()
                    .clone()
            })
            .collect()
    }

    #[track_caller]
    pub fn fetch(&self, url: &str) -> Value {
        self.json(&["fetch", url])
    }

    /// Runs SQL, and gives the first column of each row as text.
    pub fn sql(&self, sql: &str) -> Vec<String> {
        let text = |row: &sqlx::any::AnyRow| {
            let number = || row.try_get::<i64, _>(0).map(|number| number.to_string());
            row.try_get(0).or_else(|_| number()).unwrap_or_default()
        };
        query(&self.database, sql).iter().map(text).collect()
    }

    /// Every column of the database, as `table.column`.
    pub fn columns(&self) -> Vec<String> {
        let mut columns = self.sql(if self.database.starts_with("sqlite") {
            "SELECT t.name || '.' || c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'"
        } else {
            "SELECT table_name || '.' || column_name FROM information_schema.columns WHERE table_schema = 'public'"
        });
        columns.retain(|column| !column.starts_with("_sqlx") && !column.starts_with("sqlite_"));
        columns
    }

    /// Lets time pass, by moving every stored moment into the past.
    pub fn age(&self, by: Duration) {
        self.shift(-(by.as_millis() as i64));
    }

    pub fn shift(&self, millis: i64) {
        let shift = |column: &String| {
            let (table, name) = column.split_once('.')?;
            name.ends_with("_at")
                .then(|| format!("UPDATE {table} SET {name} = {name} + {millis};"))
        };
        self.sql(&self.columns().iter().filter_map(shift).collect::<String>());
    }

    /// Whether any file in the folder holds these bytes.
    pub fn holds(&self, marker: &str) -> bool {
        let files = std::fs::read_dir(&self.folder)
            .unwrap()
            .filter_map(|file| std::fs::read(file.ok()?.path()).ok());
        files
            .into_iter()
            .any(|bytes| memchr::memmem::find(&bytes, marker.as_bytes()).is_some())
    }
}

/// One field of each value, as text.
pub fn field<'a>(values: &'a [Value], name: &str) -> Vec<&'a str> {
    values
        .iter()
        .map(|value| value[name].as_str().unwrap_or(""))
        .collect()
}
