use std::net::{SocketAddr, TcpListener};

use axum::Router;
use tokio::runtime::{Builder, Runtime};

/// A server on a free port of loopback, on a thread of its own. It stops when this is dropped.
pub struct Server {
    pub address: SocketAddr,
    runtime: Option<Runtime>,
}

impl Server {
    pub fn start(routes: Router) -> Server {
        let listener = TcpListener::bind("127.0.0.1:0").expect("loopback has a free port");
        listener.set_nonblocking(true).expect("a new socket can be set up");
        let address = listener.local_addr().expect("it is bound");
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build().expect("a runtime starts");
        runtime.spawn(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, routes).await });
        Server { address, runtime: Some(runtime) }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // A plain drop would block, which an async test may not do.
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}
