import type { ReactNode } from "react";
import { closeReview, useSharing } from "./dialogs";
import { ExportDialog } from "./ExportDialog";
import { ReviewDialog } from "./ReviewDialog";

export function SharingDialogs(): ReactNode {
  const { exporting, reviewing } = useSharing();
  const [held] = reviewing;
  return (
    <>
      {exporting !== null && <ExportDialog id={exporting} onClose={() => useSharing.setState({ exporting: null })} />}
      {held !== undefined && <ReviewDialog key={held} id={held} onClose={closeReview} />}
    </>
  );
}
