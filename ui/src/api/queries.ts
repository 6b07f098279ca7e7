import { QueryClient, type UseQueryOptions, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { type Args, type Command, call, type Result } from "./commands";

/** Nothing goes stale by itself: whoever changes something calls `refetch`. */
export const queryClient = new QueryClient({
  defaultOptions: { queries: { staleTime: Infinity, gcTime: 15_000, retry: false, networkMode: "always" } },
});

export function query<C extends Command>(command: C, ...args: Args<C>): UseQueryOptions<Result<C>> {
  return { queryKey: [command, ...args], queryFn: () => call(command, ...args) };
}

/** The result of a command that only reads, shared by every component that asks for it. */
export function useCommand<C extends Command>(command: C, ...args: Args<C>): UseQueryResult<Result<C>> {
  return useQuery(query(command, ...args));
}

/** Reads these commands again. What is on screen stays until the new result arrives. */
export async function refetch(...commands: Command[]): Promise<void> {
  await Promise.all(
    commands.map(async (command) => {
      // Invalidation alone would let a first read that is still in flight pass for a fresh one.
      await queryClient.cancelQueries({ queryKey: [command] });
      await queryClient.invalidateQueries({ queryKey: [command] });
    }),
  );
}

/** Like `refetch`, but lets reads in flight finish, so that frequent calls cannot starve a slow one. */
export function poll(command: Command): void {
  queryClient.invalidateQueries({ queryKey: [command] }, { cancelRefetch: false });
}
