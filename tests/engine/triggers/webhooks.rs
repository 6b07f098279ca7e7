use super::*;

struct Hook {
    editor: Editor,
    id: WorkflowId,
    scheduler: Scheduler,
    address: String,
    token: String,
}

impl Hook {
    async fn new(per_minute: u32) -> Hook {
        let editor = Editor::new(0, json!({})).await;
        let settings = json!({ "sample": [{ "text": "sample", "note": "optional" }], "perMinute": per_minute });
        let nodes =
            [("post", "trigger.webhook", settings), prompt("ask", "{{ ctx.text }}/{{ row.text }}/{{ row.note }}")];
        let id = editor.another("Hook", &nodes, &["post>ask"]);
        let (token, mut scheduler) = (editor.switch_on(id, second(0)).await.unwrap(), editor.scheduler());
        scheduler.look(second(0)).await.unwrap();
        while editor.trigger(id).trouble.is_some() {
            scheduler.look(second(0)).await.unwrap();
        }
        Hook { address: editor.trigger(id).address.unwrap(), editor, id, scheduler, token }
    }

    fn request(&self) -> reqwest::RequestBuilder {
        reqwest::Client::builder().no_proxy().build().unwrap().post(&self.address)
    }

    async fn post(&self, body: impl Into<reqwest::Body>) -> u16 {
        status_of(self.request().bearer_auth(&self.token).body(body)).await
    }

    fn port(&self) -> u16 {
        reqwest::Url::parse(&self.address).unwrap().port().unwrap()
    }

    fn queued(&self) -> usize {
        self.editor.trigger(self.id).queued
    }
}

async fn status_of(request: reqwest::RequestBuilder) -> u16 {
    request.send().await.unwrap().status().as_u16()
}

#[tokio::test]
async fn each_post_is_kept_before_it_is_acknowledged_and_gets_a_run_on_its_own_rows() {
    let mut hook = Hook::new(60).await;
    assert_eq!(hook.post(r#"{ "text": "{{ 1 + 1 }}", "note": "007" }"#).await, 202);
    assert_eq!(hook.post(r#"[{ "text": "a" }, { "text": "b", "extra": true }]"#).await, 202);
    assert_eq!(hook.queued(), 2);
    let runs = runs_at(&mut hook.scheduler, second(1)).await;
    assert!(runs.len() == 2 && runs.iter().all(|run| run.started_by.as_deref() == Some("a post")));
    hook.editor.run_job(Job::of_saved(hook.id)).await;
    assert_eq!(hook.editor.prompts(), ["a/a/", "a/b/", "sample/sample/optional", "{{ 1 + 1 }}/{{ 1 + 1 }}/007"]);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn it_listens_on_loopback_only() {
    let hook = Hook::new(60).await;
    let sockets = ["tcp", "tcp6"]
        .map(|table| std::fs::read_to_string(format!("/proc/self/net/{table}")).unwrap_or_default())
        .concat();
    let lines = sockets.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    let listening = lines.filter(|cells| cells[3] == "0A").map(|cells| cells[1]);
    let own: Vec<_> = listening.filter_map(|address| address.strip_suffix(&format!(":{:04X}", hook.port()))).collect();
    assert_eq!(own, ["0100007F"]);
}

#[tokio::test]
async fn it_needs_its_token_and_a_replaced_one_stops_working() {
    let mut hook = Hook::new(1).await;
    assert_eq!(status_of(hook.request().body("{}")).await, 401);
    for wrong in ["", "rmhook_0", &hook.token[..hook.token.len() - 1]] {
        assert_eq!(status_of(hook.request().bearer_auth(wrong).body("{}")).await, 401);
    }
    assert_eq!(hook.editor.switch_on(hook.id, second(1)).await, None);
    let new = hook.editor.engine.replace_token(hook.id).unwrap();
    assert_eq!((hook.post("{}").await, hook.queued()), (401, 0));
    hook.token = new;
    assert_eq!(hook.post("{}").await, 202);
}

#[tokio::test]
async fn it_refuses_what_a_web_page_sends_even_with_the_token() {
    let hook = Hook::new(60).await;
    let rebound = format!("page.example:{}", hook.port());
    let marks =
        [("Origin", "https://page.example"), ("Origin", "null"), ("Sec-Fetch-Site", "cross-site"), ("Host", &rebound)];
    for (name, value) in marks {
        let response = hook.request().bearer_auth(&hook.token).header(name, value).body("{}").send().await.unwrap();
        assert_eq!(response.status(), 403, "{name}");
        assert!(!response.headers().contains_key("access-control-allow-origin"));
    }
    assert_eq!(hook.queued(), 0);
}

#[tokio::test]
async fn it_limits_size_and_rate_and_refuses_what_is_not_rows() {
    let hook = Hook::new(8).await;
    let of_size = |bytes: usize| json!({ "text": "x".repeat(bytes - 11) }).to_string();
    assert_eq!((hook.post(of_size(1_000_001)).await, hook.post(of_size(1_000_000)).await), (413, 202));
    for body in [&b""[..], b"text=a", b"[]", b"[1]", b"{\"a\": \"\xff\"}"] {
        assert_eq!(hook.post(body).await, 400);
    }
    assert_eq!(hook.post("{}").await, 202);
    let refused = hook.request().bearer_auth(&hook.token).body("{}").send().await.unwrap();
    assert_eq!(
        (refused.status().as_u16(), refused.headers().contains_key("retry-after"), hook.queued()),
        (429, true, 2)
    );
}

#[tokio::test]
async fn posts_that_it_accepted_wait_while_it_is_off_unless_they_are_discarded() {
    let mut hook = Hook::new(60).await;
    hook.post(r#"{ "text": "dropped" }"#).await;
    hook.editor.engine.switch_on(hook.id, TriggerTerms { discard: true, ..TERMS }, second(1)).await.unwrap();
    hook.post(r#"{ "text": "kept" }"#).await;
    hook.editor.engine.switch_off(hook.id).unwrap();
    assert_eq!(hook.post("{}").await, 404);
    assert!(runs_at(&mut hook.scheduler, second(2)).await.is_empty());
    hook.editor.switch_on(hook.id, second(3)).await;
    runs_at(&mut hook.scheduler, second(3)).await;
    assert_eq!(hook.editor.prompts(), ["kept/kept/"]);
}

#[tokio::test]
async fn a_port_that_is_taken_is_pointed_out_and_used_once_it_is_free() {
    let mut hook = Hook::new(60).await;
    let other = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let terms = TriggerTerms { port: Some(other.local_addr().unwrap().port()), ..TERMS };
    hook.editor.engine.switch_on(hook.id, terms, second(1)).await.unwrap();
    hook.scheduler.look(second(1)).await.unwrap();
    assert!(hook.editor.trigger(hook.id).trouble.unwrap().contains("cannot be used"));
    drop(other);
    while hook.editor.trigger(hook.id).trouble.is_some() {
        hook.scheduler.look(second(2)).await.unwrap();
    }
    hook.address = hook.editor.trigger(hook.id).address.unwrap();
    assert_eq!(hook.post("{}").await, 202);
}
