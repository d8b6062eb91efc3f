// What every random test starts from. It is printed, so that a failure can be repeated.

const SEED = Number(process.env.SPANFOLD_TEST_SEED ?? 1);
console.log(`SPANFOLD_TEST_SEED=${SEED}`);

/** Gives numbers from 0 up to 1. Each `stream` of one seed has its own. */
export function randomFractions(stream = 0) {
  const MODULUS = 2 ** 31 - 1;
  let state = ((SEED + stream + 20250600) % (MODULUS - 1)) + 1;
  return () => (state = (state * 48271) % MODULUS) / MODULUS;
}
