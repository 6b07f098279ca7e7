import { type ReactNode, useState } from "react";
import type { JsonValue, Problem } from "@/api/types";
import { Checkbox, NumberInput } from "@/components/inputs";
import { Message } from "@/components/Status";
import { Tags } from "@/forms/lists/Tags";
import type { Setting } from "@/forms/settings";
import { asList, asText, type JsonObject } from "@/lib/json";

/** An agent's grants, as each part of their form sees them. */
export type Form = {
  grants: JsonObject;
  fieldOf: (name: string) => Setting | undefined;
  problemsOf: (name: string) => Problem[];
  set: (changes: Record<string, JsonValue | undefined>) => void;
};

type Part = { form: Form; name: string };

/** A tick, and beneath it what it allows. `parts` are the other settings that belong to it. */
export function Grant({
  form,
  name,
  parts = [],
  children,
}: Part & { parts?: string[]; children?: ReactNode }): ReactNode {
  // A list grants nothing until something is in it, so until then its tick is only the form's.
  const [isOpen, setIsOpen] = useState(false);
  const field = form.fieldOf(name);
  const isSwitch = field?.widget === "boolean";
  if (!isOpen && asList(form.grants[name]).length > 0) setIsOpen(true);
  const isTicked = isSwitch ? form.grants[name] === true : isOpen;
  const tick = (ticked: boolean): void => {
    setIsOpen(ticked);
    if (!ticked) form.set(Object.fromEntries([name, ...parts].map((part) => [part, undefined])));
    else if (isSwitch) form.set({ [name]: true });
  };
  return (
    <div className="flex flex-col gap-1.5">
      <Checkbox label={field?.title ?? name} title={field?.description} value={isTicked} onChange={tick} />
      {isTicked && (
        <div className="mb-1 flex flex-col gap-1.5 pl-5">
          <p className="-mt-1 text-xs text-muted">{field?.description}</p>
          {children}
        </div>
      )}
      {[name, ...parts].flatMap(form.problemsOf).map(({ message }) => (
        <Message key={message} tone="bad">
          {message}
        </Message>
      ))}
    </div>
  );
}

function Title({ form, name }: Part): ReactNode {
  const field = form.fieldOf(name);
  return (
    <p className="mt-1 text-xs text-muted">
      <span className="font-medium text-ink">{field?.title}.</span> {field?.description}
    </p>
  );
}

type Option = { name: string; note?: string; hint?: string };
type TicksProps = Part & { options: Option[] | undefined; none: string; titled?: boolean };

/** Some of the things that the library has. One that is ticked and has gone stays, so that it can be unticked. */
export function Ticks({ form, name, options = [], none, titled }: TicksProps): ReactNode {
  const ticked = asList(form.grants[name]).map(asText);
  const gone = ticked.filter((one) => !options.some((option) => option.name === one));
  const all: Option[] = [...options, ...gone.map((one) => ({ name: one }))];
  const tick = (one: string, isTicked: boolean): void =>
    form.set({ [name]: isTicked ? [...ticked, one] : ticked.filter((other) => other !== one) });
  return (
    <>
      {titled && <Title form={form} name={name} />}
      <ul
        aria-label={form.fieldOf(name)?.title}
        className="flex max-h-48 flex-col gap-1 overflow-y-auto p-0.5 empty:hidden"
      >
        {all.map((option) => (
          <li key={option.name} title={option.hint} className="flex items-center justify-between gap-3 wrap-anywhere">
            <Checkbox
              label={option.name}
              value={ticked.includes(option.name)}
              onChange={(now) => tick(option.name, now)}
            />
            <span className="truncate text-xs text-muted">{option.note}</span>
          </li>
        ))}
      </ul>
      {all.length === 0 && <p className="text-xs text-muted italic">{none}</p>}
    </>
  );
}

export function Typed({ form, name, noun, titled }: Part & { noun: string; titled?: boolean }): ReactNode {
  return (
    <>
      {titled && <Title form={form} name={name} />}
      <div className="overflow-hidden rounded-md border border-edge">
        <Tags
          label={`Add to ${form.fieldOf(name)?.title}`}
          placeholder={`Type ${noun}, then Enter`}
          takesFocus={false}
          value={asList(form.grants[name]).map(asText)}
          onChange={(texts) => form.set({ [name]: texts })}
        />
      </div>
    </>
  );
}

export function Hours({ form, name, of }: Part & { of: string }): ReactNode {
  const [field, hours] = [form.fieldOf(name), form.grants[name]];
  return (
    <div className="flex items-center gap-2">
      Wait at most
      <NumberInput
        label={`Hours to wait for ${of}`}
        className="control w-18"
        placeholder={asText(field?.default)}
        min={field?.minimum}
        max={field?.maximum}
        value={typeof hours === "number" ? hours : null}
        onChange={(typed) => form.set({ [name]: typed ?? undefined })}
      />
      hours
    </div>
  );
}
