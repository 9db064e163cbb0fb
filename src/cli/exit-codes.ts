export const EXIT_FAILURE = 1;
export const EXIT_BAD_INPUT = 2;
