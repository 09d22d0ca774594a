import { didYouMean, type FoldwiseError, quote } from "../common/index.ts";
import { FUNCTION_NAMES } from "./functions.ts";
import { DEEPEST_NESTING } from "./limits.ts";
import { type Argument, errorAt, type Formula, type Span, type Syntax } from "./syntax.ts";
import { BACKTICK_HINT, type Token, tokenAt } from "./tokens.ts";

/** R's binary operators, from the loosest to the tightest. */
const LEVELS = [["|"], ["&"], ["==", "!=", "<", "<=", ">", ">="], ["+", "-"], ["*", "/"], ["%in%", "%%", "%/%"], [":"]];
const COMPARISON_LEVEL = 2;
const POWER_LEVEL = LEVELS.length;

class Parser {
  private token: Token;
  private previousEnd = 0;
  private depth = 0;

  constructor(text: string) {
    this.token = tokenAt(text, 0);
  }

  formula(): Formula {
    if (this.isAt("~")) throw errorAt(this.token, 'The formula needs a response before "~", as in "y ~ x".');
    const response = this.expression(0);
    if (!this.accept("~")) throw this.unexpected('"~" after the response, as in "y ~ x" or "y ~ ."');
    const predictors = this.expression(0);
    if (this.token.kind !== "end") throw this.unexpected('an operator such as "+"');
    return { response, predictors };
  }

  private advance(): Token {
    const { token } = this;
    this.previousEnd = token.end;
    this.token = tokenAt(token.text, token.end);
    return token;
  }

  private isAt(...symbols: string[]): boolean {
    return this.token.kind === "symbol" && symbols.includes(this.token.value);
  }

  private accept(symbol: string): boolean {
    const found = this.isAt(symbol);
    if (found) this.advance();
    return found;
  }

  private spanFrom({ text, start }: Span): Span {
    return { text, start, end: this.previousEnd };
  }

  private unexpected(expected: string): FoldwiseError {
    const { kind, value } = this.token;
    const found = kind === "end" ? "the formula ends" : `found ${quote(value)}`;
    const hint = kind === "name" || kind === "number" ? ` ${BACKTICK_HINT}` : "";
    return errorAt(this.token, `Expected ${expected}, but ${found}.${hint}`);
  }

  private nested(level: number): Syntax {
    if (++this.depth > DEEPEST_NESTING) {
      throw errorAt(this.token, `The formula nests more than ${DEEPEST_NESTING} levels deep.`, "limit-exceeded");
    }
    const inner = this.expression(level);
    this.depth--;
    return inner;
  }

  private expression(level: number): Syntax {
    if (level === POWER_LEVEL) return this.power();
    const first = this.expression(level + 1);
    if (!this.isAt(...LEVELS[level])) return first;
    const rest = [];
    while (this.isAt(...LEVELS[level])) {
      if (level === COMPARISON_LEVEL && rest.length > 0) {
        throw errorAt(this.token, 'Comparisons cannot be chained. Join them with "&", as in I(1 < x & x < 5).');
      }
      rest.push({ operator: this.advance().value, operand: this.expression(level + 1) });
    }
    return { kind: "chain", first, rest, span: this.spanFrom(first.span) };
  }

  private power(): Syntax {
    if (this.isAt("-", "+", "!")) {
      const sign = this.advance();
      const operand = this.nested(sign.value === "!" ? COMPARISON_LEVEL : POWER_LEVEL);
      return { kind: "prefix", operator: sign.value, operand, span: this.spanFrom(sign) };
    }
    const first = this.atom();
    if (!this.accept("^")) return first;
    const rest = [{ operator: "^", operand: this.nested(POWER_LEVEL) }];
    return { kind: "chain", first, rest, span: this.spanFrom(first.span) };
  }

  private atom(): Syntax {
    const span = this.token;
    const { kind, value } = span;
    if (this.accept("(")) {
      const inner = this.nested(0);
      this.close(span);
      return { kind: "group", inner, span: this.spanFrom(span) };
    }
    if (kind === "symbol" || kind === "end") throw this.unexpected("a column name");
    this.advance();
    if (kind === "number") return { kind, value: Number.parseFloat(value), span };
    if (kind === "text") return { kind, value, span };
    if (kind === "backticked") return { kind: "name", name: value, span };
    if (this.isAt("(")) return this.call(span);
    if (value === "TRUE" || value === "FALSE") return { kind: "boolean", value: value === "TRUE", span };
    return value === "." ? { kind: "dot", span } : { kind: "name", name: value, span };
  }

  private call(name: Token): Syntax {
    if (!FUNCTION_NAMES.includes(name.value)) {
      const hint = didYouMean(name.value, FUNCTION_NAMES) || ` They have ${FUNCTION_NAMES.join(", ")}.`;
      throw errorAt(name, `Formulas have no function ${quote(name.value)}.${hint}`);
    }
    const opening = this.advance();
    const given = [this.argument()];
    while (this.accept(",")) given.push(this.argument());
    this.close(opening);
    return { kind: "call", name: name.value, arguments: given, span: this.spanFrom(name) };
  }

  private argument(): Argument {
    const value = this.nested(0);
    return value.kind === "name" && this.accept("=") ? { name: value.name, value: this.nested(0) } : { value };
  }

  private close(opening: Token): void {
    if (this.token.kind === "end") throw errorAt(opening, 'This "(" is never closed.');
    if (!this.accept(")")) throw this.unexpected('")"');
  }
}

/** Text to syntax, with R's precedence. */
export function parse(text: string): Formula {
  return new Parser(text).formula();
}
