import { create } from "zustand";
import { call, type ProgressChannel, progressChannel } from "@/api/commands";
import { poll, refetch } from "@/api/queries";
import type {
  Economies,
  EconomyRequest,
  LiveRun,
  NodeId,
  NodeProgress,
  Progress,
  RunId,
  RunReport,
  RunRequest,
  Usd,
  WorkflowId,
} from "@/api/types";
import { dismissAll } from "@/components/toasts";
import { showTrial } from "@/workflow/analysis";
import { currentId, useWorkflowId } from "@/workflow/document";
import { flush, reanalyse } from "@/workflow/sync";

/** `followed` is set where this page did not start the run. */
export type ActiveRun = { progress: Progress | null; stopping: boolean; followed?: LiveRun };

const ROW_REFRESH_MS = 300;

/** By workflow, because a run goes on while the user looks at another. */
const useActiveRuns = create<Record<WorkflowId, ActiveRun | undefined>>(() => ({}));

function update(id: WorkflowId, change: Partial<ActiveRun>): void {
  // A last progress message can arrive after the run's result.
  useActiveRuns.setState((runs) => (runs[id] ? { [id]: { ...runs[id], ...change } } : runs));
}

/** Runs or tests the open workflow as it is on screen. */
export function startRun(request: RunRequest): Promise<RunReport> {
  const id = currentId();
  return follow(
    id,
    (progress) => call("start_run", { id, request, progress }),
    request.focus ? showAnswers : reanalyse,
  );
}

export function startComparison(node: NodeId): Promise<RunReport> {
  const id = currentId();
  return follow(id, (progress) => call("start_comparison", { id, node, progress }), reanalyse);
}

/** Continues a run of the open workflow, on the workflow and input as they were then. */
export function resumeRun(run: RunId, capUsd: Usd | null): Promise<RunReport> {
  return follow(currentId(), (progress) => call("resume_run", { run, capUsd, progress }), reanalyse);
}

/** Tries a node's economies on a sample, which counts as a test. */
export function tryEconomies(request: EconomyRequest): Promise<Economies> {
  const id = currentId();
  return follow(id, (progress) => call("try_economies", { id, request, progress }), showAnswers);
}

/** Lets a waiting run of any workflow go on, as far as its batches allow. */
export function pickUpRun(id: WorkflowId, run: RunId): Promise<RunReport> {
  const showResults = async (): Promise<void> => (id === currentId() ? reanalyse() : undefined);
  return track(id, (progress) => call("pick_up_run", { run, progress }), showResults);
}

/** Goes on with a run that is in the Inbox. One of a file has no canvas to show it on. */
export function goOn(id: WorkflowId | null, run: RunId): Promise<RunReport | null> {
  const begin = (progress: ProgressChannel): Promise<RunReport | null> => call("go_on", { run, progress });
  if (id === null) return begin(progressChannel(() => {}));
  return track(id, begin, async () => (id === currentId() ? reanalyse() : undefined));
}

export function isRunning(id: WorkflowId): boolean {
  return useActiveRuns.getState()[id] !== undefined;
}

/** A test of a few rows is over once they are on screen, since previewing a large table again takes seconds. */
function showAnswers(): Promise<void> {
  reanalyse();
  return refetch("read_rows", "inspect_row", "inspect_answer");
}

/** As `track`, for a run that the user has just asked for, and that takes the place of what was on show. */
const follow: typeof track = (...run) => {
  dismissAll();
  showTrial(null);
  return track(...run);
};

/** The run stays on screen until `showResults` has finished, so that the states from before it never flash by. */
async function track<Result>(
  id: WorkflowId,
  begin: (progress: ProgressChannel) => Promise<Result>,
  showResults: () => Promise<void>,
): Promise<Result> {
  if (isRunning(id)) throw new Error("This workflow is running already. Wait for it, or stop it.");
  useActiveRuns.setState({ [id]: { progress: null, stopping: false } });
  const refreshing = setInterval(() => poll("read_rows"), ROW_REFRESH_MS);
  try {
    await flush();
    return await begin(progressChannel((progress) => update(id, { progress })));
  } finally {
    clearInterval(refreshing);
    refetch("inbox", "list_runs", "list_workflows", "spending", "builtin_models");
    await showResults().finally(() => useActiveRuns.setState({ [id]: undefined }));
  }
}

/** Shows the runs that others started as it does the page's own, and their results once they have gone. */
export async function showFollowed(running: LiveRun[], ended: RunReport[]): Promise<void> {
  const before = useActiveRuns.getState();
  const isGone = (run: LiveRun): boolean => !running.some(({ workflow }) => workflow === run.workflow);
  const gone = Object.values(before).flatMap((run) => (run?.followed && isGone(run.followed) ? [run.followed] : []));
  for (const followed of running) {
    const { workflow, run, progress } = followed;
    const shown = before[workflow];
    if (shown && !shown.followed) continue;
    const stopping = shown?.followed?.run === run && shown.stopping;
    useActiveRuns.setState({ [workflow]: { progress, stopping, followed } });
  }
  if (running.some(({ workflow, isHere }) => isHere && workflow === currentId())) poll("read_rows");
  const hasResults = [...gone, ...ended].some(({ workflow }) => workflow === currentId());
  await (hasResults ? reanalyse() : Promise.resolve()).finally(() => {
    const isStillShown = (run: LiveRun): boolean => useActiveRuns.getState()[run.workflow]?.followed === run;
    for (const { workflow } of gone.filter(isStillShown)) useActiveRuns.setState({ [workflow]: undefined });
  });
}

/** The first call lets sent calls finish; a second drops them. */
export async function stopRun(): Promise<void> {
  update(currentId(), { stopping: true });
  await call("stop_run", { id: currentId() });
}

/** In this process, so that quitting would cut it short. */
export function anyRunning(): boolean {
  return Object.values(useActiveRuns.getState()).some((run) => run && run.followed?.isHere !== false);
}

export function useActiveRun(): ActiveRun | undefined {
  const id = useWorkflowId();
  return useActiveRuns((runs) => runs[id]);
}

export function useIsRunning(): boolean {
  const id = useWorkflowId();
  return useActiveRuns((runs) => runs[id] !== undefined);
}

/** Undefined while nothing runs, and "waiting" until the run reaches the node. */
export function useNodeProgress(node: NodeId): NodeProgress | "waiting" | undefined {
  const id = useWorkflowId();
  return useActiveRuns((runs) => {
    const run = runs[id];
    return run && (run.progress?.nodes[node] ?? "waiting");
  });
}
