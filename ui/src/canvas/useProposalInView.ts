import { useEffect } from "react";
import { parseEnd } from "@/workflow/wires";
import { useMarkup } from "./drawn";
import type { Camera } from "./flow/useCamera";

/** Brings the node that is pointed at, or else each that a proposal marks, into sight when that is asked for. */
export function useProposalInView(camera: Camera): void {
  const wantsView = useMarkup((markup) => markup.wantsView);
  useEffect(() => {
    if (!wantsView) return;
    const { proposal, pointed } = useMarkup.getState();
    useMarkup.setState({ wantsView: false });
    const marked = proposal?.nodes.map(({ id }) => id) ?? [];
    const ends = proposal?.addedWires.flatMap(({ from, to }) => [parseEnd(from).node, parseEnd(to).node]) ?? [];
    if (pointed !== null && marked.includes(pointed)) camera.reveal(pointed);
    else camera.frame([...marked, ...ends]);
  }, [wantsView, camera]);
}
