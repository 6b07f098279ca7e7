import { type ReactNode, useEffect, useState } from "react";
import { useCommand } from "@/api/queries";
import type { RowView, TableRef } from "@/api/types";

/** The picture that a row stands for, if it is one. */
export function RowImage({ table, row }: { table: TableRef; row: RowView }): ReactNode {
  const { data: bytes } = useCommand("row_image", { table, row: row.id });
  const [url, setUrl] = useState<string | null>(null);
  useEffect(() => {
    const made = bytes?.byteLength ? URL.createObjectURL(new Blob([bytes])) : null;
    setUrl(made);
    return () => {
      if (made) URL.revokeObjectURL(made);
    };
  }, [bytes]);
  return (
    url && (
      <img
        src={url}
        alt="The row's document"
        className="col-span-full max-h-96 justify-self-center rounded-md border"
      />
    )
  );
}
