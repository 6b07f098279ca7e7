//! Proxies and company certificates. The environment sets both for a whole process, so each test
//! runs this program again to make the call.

use std::process::Command;
use std::sync::Arc;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rowmill_llm::ProviderKind::OpenaiCompatible;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpListener;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::aws_lc_rs;
use tokio_rustls::rustls::pki_types::PrivateKeyDer;

use crate::server::{Received, Response, Server, TIMEOUT, ask, client};

const CALL_URL: &str = "ROWMILL_TEST_CALL_URL";
/// A reserved name that resolves nowhere, so only a proxy can reach it.
const HOST: &str = "provider.test";

/// In the child process, makes the call and says how it went.
async fn is_child() -> bool {
    let Ok(url) = std::env::var(CALL_URL) else { return false };
    let outcome = client(OpenaiCompatible, &url).send(&ask("Hello"), TIMEOUT).await;
    println!("outcome: {}", outcome.map_or_else(|fault| format!("{:?}, {fault}", fault.kind), |reply| reply.text));
    true
}

async fn call_with(environment: &[(&str, &str)], url: &str) -> String {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", std::thread::current().name().unwrap(), "--nocapture"]);
    command.env_clear().envs(environment.iter().copied()).env(CALL_URL, url);
    let printed = tokio::task::spawn_blocking(move || command.output()).await.unwrap().unwrap().stdout;
    String::from_utf8(printed)
        .unwrap()
        .lines()
        .find_map(|line| Some(line.split_once("outcome: ")?.1.to_owned()))
        .unwrap()
}

/// A certificate authority in a file, and a server's side of TLS under it.
fn company() -> (tempfile::NamedTempFile, TlsAcceptor) {
    let mut authority = CertificateParams::default();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    authority.distinguished_name.push(DnType::CommonName, "Test company");
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    let key = KeyPair::generate().unwrap();
    let certificate =
        CertificateParams::new([HOST.into(), "127.0.0.1".into()]).unwrap().signed_by(&key, &authority).unwrap();
    let key = PrivateKeyDer::Pkcs8(key.serialize_der().into());
    let config = ServerConfig::builder_with_provider(aws_lc_rs::default_provider().into())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![certificate.into()], key)
        .unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, authority.pem()).unwrap();
    (file, Arc::new(config).into())
}

/// The address of a provider behind TLS, or of a proxy that tunnels to one.
async fn serve_tls(tls: TlsAcceptor, is_proxy: bool) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap().to_string();
    tokio::spawn(async move {
        while let Ok((mut stream, _)) = listener.accept().await {
            if is_proxy {
                let connect = Received::read(&mut stream).await;
                assert_eq!(connect.target, format!("{HOST}:443"));
                assert_eq!(connect.headers["proxy-authorization"], "Basic bWU6cHc=");
                assert!(!connect.headers.contains_key("authorization"));
                stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await.unwrap();
            }
            if let Ok(mut stream) = tls.accept(stream).await {
                Received::read(&mut stream).await;
                Response::ok(OpenaiCompatible).write(&mut stream).await;
            }
        }
    });
    address
}

#[tokio::test]
async fn the_proxy_is_used_for_every_provider_but_one_on_this_computer() {
    if is_child().await {
        return;
    }
    let (proxy, local) =
        (Server::start([Response::ok(OpenaiCompatible)]).await, Server::start([Response::ok(OpenaiCompatible)]).await);
    for url in [&format!("http://{HOST}/v1"), &local.url] {
        assert_eq!(call_with(&[("HTTP_PROXY", &proxy.url)], url).await, "ok");
    }
    let targets: Vec<_> = proxy.received().into_iter().map(|received| received.target).collect();
    assert_eq!(targets, [format!("http://{HOST}/v1/chat/completions")]);
}

#[tokio::test]
async fn a_certificate_is_trusted_only_if_the_system_trusts_its_authority() {
    if is_child().await {
        return;
    }
    let ((ours, tls), (theirs, _)) = (company(), company());
    let url = format!("https://{}", serve_tls(tls, false).await);
    assert_eq!(call_with(&[("SSL_CERT_FILE", ours.path().to_str().unwrap())], &url).await, "ok");
    let refusal = call_with(&[("SSL_CERT_FILE", theirs.path().to_str().unwrap())], &url).await;
    assert!(refusal.starts_with("Unreachable") && refusal.contains("certificate"), "{refusal}");
}

#[tokio::test]
async fn a_company_proxy_with_a_password_and_its_own_certificate_works() {
    if is_child().await {
        return;
    }
    let (authority, tls) = company();
    let proxy = format!("http://me:pw@{}", serve_tls(tls, true).await);
    let environment = [("HTTPS_PROXY", proxy.as_str()), ("SSL_CERT_FILE", authority.path().to_str().unwrap())];
    assert_eq!(call_with(&environment, &format!("https://{HOST}/v1")).await, "ok");
}
