// A command's arguments and options as typed values. The key `untilCollision` is typed as `--until-collision`.
import type { Command } from 'commander';

export const JSON_HELP = 'print the result as JSON';

export interface Parameter<Value> {
  /** Returns how to read the value, once the command line is parsed. */
  addTo(command: Command, key: string): () => Value;
}

export type ParametersOf<Values> = { [Key in keyof Values]: Parameter<Values[Key]> };

type Parse<Value> = (text: string) => Value;

const kebab = (key: string): string => key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

function appending<Value>(parse: Parse<Value>): (text: string, earlier?: Value[]) => Value[] {
  return (text, earlier = []) => [...earlier, parse(text)];
}

function positional<Value>(
  usage: (name: string) => string,
  help: string,
  parse: (text: string, earlier?: Value) => Value,
): Parameter<Value> {
  return {
    addTo(command, key) {
      const index = command.registeredArguments.length;
      command.argument(usage(kebab(key)), help, parse);
      return () => command.processedArgs[index] as Value;
    },
  };
}

export function argument<Value>(help: string, parse: Parse<Value>): Parameter<Value> {
  return positional((name) => `<${name}>`, help, parse);
}

export function optionalArgument<Value>(help: string, parse: Parse<Value>): Parameter<Value | undefined> {
  return positional<Value | undefined>((name) => `[${name}]`, help, parse);
}

export function remainingArguments<Value>(help: string, parse: Parse<Value>): Parameter<Value[]> {
  return positional((name) => `[${name}...]`, help, appending(parse));
}

export function option<Value>(
  placeholder: string,
  help: string,
  parse: (text: string, earlier?: Value) => Value,
): Parameter<Value | undefined> {
  return {
    addTo(command, key) {
      command.option(`--${kebab(key)} <${placeholder}>`, help, parse);
      return () => command.getOptionValue(key) as Value | undefined;
    },
  };
}

export function repeatedOption<Value>(
  placeholder: string,
  help: string,
  parse: Parse<Value>,
): Parameter<Value[] | undefined> {
  return option(placeholder, `${help}; may be repeated`, appending(parse));
}

/** Given with no value, it is empty. */
export function optionOrFlag(placeholder: string, help: string): Parameter<string | undefined> {
  return {
    addTo(command, key) {
      const joined = (text: string, earlier?: string | true) =>
        typeof earlier === 'string' ? `${earlier},${text}` : text;
      command.option(`--${kebab(key)} [${placeholder}]`, help, joined);
      return () => {
        const value = command.getOptionValue(key) as string | true | undefined;
        return value === true ? '' : value;
      };
    },
  };
}

export function flag(help: string): Parameter<true | undefined> {
  return {
    addTo(command, key) {
      command.option(`--${kebab(key)}`, help);
      return () => command.getOptionValue(key) as true | undefined;
    },
  };
}

/** Returns how to read the values that were given. */
export function addParameters<Values>(command: Command, parameters: ParametersOf<Values>): () => Values {
  const readers = Object.entries<Parameter<unknown>>(parameters).map(
    ([key, parameter]) => [key, parameter.addTo(command, key)] as const,
  );
  return () => {
    const entries = readers.map(([key, read]) => [key, read()] as const);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as Values;
  };
}
