import { Component, type ReactNode } from "react";
import { messageOf } from "@/lib/errors";
import { Button } from "./Button";
import { EmptyState } from "./EmptyState";

type State = { failure: string | null };

/** Stands in for a blank window when drawing fails. The stores live on, so no edit is lost. */
export class ErrorBoundary extends Component<{ children: ReactNode }, State> {
  override state: State = { failure: null };

  static getDerivedStateFromError(error: unknown): State {
    return { failure: messageOf(error) };
  }

  override render(): ReactNode {
    if (this.state.failure === null) return this.props.children;
    return (
      <EmptyState title="Rowmill could not draw this screen" hint={this.state.failure}>
        <Button onClick={() => this.setState({ failure: null })}>Try again</Button>
      </EmptyState>
    );
  }
}
