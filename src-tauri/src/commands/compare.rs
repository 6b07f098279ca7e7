use rowmill_engine::{Bench, CompareRequest, Comparison, Job, Node, NodeId, Progress, RunReport, Stretch, WorkflowId};
use tauri::command;
use tauri::ipc::Channel;

use super::runs::follow;
use super::{Answer, Shared, answer, aside};

async fn bench(engine: Shared<'_>, id: WorkflowId, node: NodeId) -> Answer<Bench> {
    answer(engine.bench(Job::of_saved(id), CompareRequest { node: Some(node), ..CompareRequest::default() }).await)
}

#[command]
pub async fn comparison(engine: Shared<'_>, id: WorkflowId, node: NodeId) -> Answer<Comparison> {
    answer(bench(engine, id, node).await?.results().await)
}

#[command]
pub async fn start_comparison(
    engine: Shared<'_>,
    id: WorkflowId,
    node: NodeId,
    progress: Channel<Progress>,
) -> Answer<RunReport> {
    follow(answer(bench(engine, id, node).await?.start().await)?, progress).await
}

#[command]
pub fn adopt_variant(node: Node, variant: usize) -> Answer<Node> {
    answer(node.adopting(variant))
}

#[command]
pub async fn compare_texts(engine: Shared<'_>, old: String, new: String) -> Answer<Vec<Stretch>> {
    aside(engine, move |_| Ok(rowmill_engine::stretches(&old, &new))).await
}
