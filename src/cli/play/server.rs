//! The local server of `play --browser`. It answers only this machine, and only a page that knows its secret address.

use std::io::Read;

use tiny_http::{Header, Method, Response};

use crate::error::{Error, Result};
use crate::input::names;

/// No form of the page is this long.
const MAX_BODY: u64 = 1024;

/// The page may load nothing but its own script, and may be shown within no other.
const HEADERS: [(&str, &str); 4] = [
    (
        "Content-Security-Policy",
        "default-src 'none'; style-src 'unsafe-inline'; script-src 'self'; connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    ),
    ("Referrer-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
    ("Cache-Control", "no-store"),
];

pub struct Server {
    http: tiny_http::Server,
    host: String,
    /// `/TOKEN/`.
    root: String,
}

/// A request that has passed the checks.
pub struct Visit {
    request: tiny_http::Request,
    /// What follows the root in its address.
    pub path: String,
    /// The button of a form that was posted, as its name and its value.
    pub posted: Vec<(String, String)>,
}

fn send(request: tiny_http::Request, status: u16, header: (&str, &str), body: String) {
    let mut response = Response::from_string(body).with_status_code(status);
    for (name, value) in HEADERS.into_iter().chain([header]) {
        response.add_header(Header::from_bytes(name, value).expect("it is ASCII"));
    }
    // A page that was closed meanwhile is no error.
    let _ = request.respond(response);
}

impl Server {
    /// On a free port of the loopback address.
    pub fn open() -> Result<Self> {
        let failed = |error: &dyn std::fmt::Display| {
            Error::input(format!("cannot start the page's server: {error}"))
                .fix("leave out `--browser` to play in the terminal.")
        };
        let http = tiny_http::Server::http("127.0.0.1:0").map_err(|error| failed(&error))?;
        let mut token = [0; 16];
        getrandom::fill(&mut token).map_err(|error| failed(&error))?;
        Ok(Self {
            host: http.server_addr().to_string(),
            root: format!("/{:032x}/", u128::from_le_bytes(token)),
            http,
        })
    }

    pub fn address(&self) -> String {
        format!("http://{}{}", self.host, self.root)
    }

    /// Waits for the next visit. Any other request is refused.
    pub fn next(&self) -> Result<Visit> {
        loop {
            let mut request = self.http.recv().map_err(|error| {
                Error::failure(format!("the page's server has stopped: {error}"))
            })?;
            let header = |name| {
                request
                    .headers()
                    .iter()
                    .find(|header| header.field.equiv(name))
                    .map(|header| header.value.as_str())
            };
            let is_posted = *request.method() == Method::Post;
            let is_ours = header("Host").is_some_and(|host| names::same(host, &self.host))
                && header("Origin")
                    .map_or(!is_posted, |origin| origin == format!("http://{}", self.host));
            let Some(path) =
                request.url().strip_prefix(&self.root).filter(|_| is_ours).map(String::from)
            else {
                send(
                    request,
                    403,
                    ("Content-Type", "text/plain"),
                    "Open the address that `playtest play` printed.\n".into(),
                );
                continue;
            };
            let mut body = String::new();
            if is_posted && request.as_reader().take(MAX_BODY).read_to_string(&mut body).is_err() {
                continue;
            }
            let posted = body
                .split('&')
                .filter_map(|pair| pair.split_once('='))
                .map(|(name, value)| (name.into(), value.into()));
            return Ok(Visit { request, path, posted: posted.collect() });
        }
    }
}

impl Visit {
    pub fn field(&self, name: &str) -> Option<&str> {
        self.posted.iter().find(|field| field.0 == name).map(|field| field.1.as_str())
    }

    /// `kind` is such as `text/html`.
    pub fn answer(self, kind: &str, body: String) {
        send(self.request, 200, ("Content-Type", &format!("{kind}; charset=utf-8")), body);
    }

    /// Sends the browser to the table, so that reloading that page posts nothing again.
    pub fn go_home(self) {
        send(self.request, 303, ("Location", "./"), String::new());
    }
}
