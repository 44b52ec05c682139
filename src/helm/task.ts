export async function helmTask(input: unknown): Promise<unknown> {
  return input;
}
