import type { ReactNode } from "react";
import { call } from "@/api/commands";
import { useCommand } from "@/api/queries";
import type { BuiltInEntry } from "@/api/types";
import { Button } from "@/components/Button";
import { Field } from "@/components/Field";
import { megabytes } from "@/lib/format";
import { settingsChanged } from "./dialogs";
import { LIST, Line } from "./lists";

export function whereabouts({ folder, present, downloadBytes }: BuiltInEntry): string {
  if (folder !== null) return present ? `In ${folder}` : `Missing from ${folder}`;
  return present ? "On this computer" : `Downloads ${megabytes(downloadBytes)} on first use`;
}

export function BuiltInList(): ReactNode {
  const models = useCommand("builtin_models").data;
  return (
    <Field label="Built-in models" hint="Free, private and offline. They choose among labels, and cannot write.">
      <ul className={LIST}>
        {models?.map((model) => (
          <Line key={model.id} name={model.title} detail={whereabouts(model)}>
            <Button
              variant="quiet"
              onClick={() =>
                call(model.folder === null ? "choose_model_folder" : "forget_model_folder", { id: model.id }).then(
                  settingsChanged,
                )
              }
            >
              {model.folder === null ? "Use a folder…" : "Forget the folder"}
            </Button>
          </Line>
        ))}
      </ul>
    </Field>
  );
}
