//! A test's own look into a database, beside the program under test.

use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AssertSqlSafe, Connection};

/// Runs statements on a thread of their own, so that it also works inside an async test.
pub fn query(address: &str, sql: &str) -> Vec<AnyRow> {
    sqlx::any::install_default_drivers();
    let run = async {
        let mut connection = AnyConnection::connect(address).await.unwrap();
        let rows = sqlx::raw_sql(AssertSqlSafe(sql))
            .fetch_all(&mut connection)
            .await;
        connection.close().await.unwrap();
        rows.unwrap_or_else(|error| panic!("{sql}: {error}"))
    };
    let runtime = || {
        tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .unwrap()
    };
    std::thread::scope(|scope| scope.spawn(|| runtime().block_on(run)).join().unwrap())
}

/// An empty PostgreSQL database, dropped with this value.
pub struct Postgres {
    server: String,
    name: String,
}

impl Postgres {
    pub fn create() -> Option<Self> {
        let Ok(server) = std::env::var("TEST_POSTGRES_URL") else {
            super::skip(
                "its PostgreSQL part needs TEST_POSTGRES_URL, such as postgres://postgres@127.0.0.1/postgres",
            );
            return None;
        };
        let name = format!("wellread_test_{}", fastrand::u64(..));
        query(&server, &format!("CREATE DATABASE {name}"));
        Some(Self { server, name })
    }

    pub fn address(&self) -> String {
        let mut address = url::Url::parse(&self.server).unwrap();
        address.set_path(&self.name);
        address.into()
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        query(
            &self.server,
            &format!("DROP DATABASE {} WITH (FORCE)", self.name),
        );
    }
}
