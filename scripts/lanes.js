// AssemblyScript has no operators for vectors. So a file that begins with 'use lanes' is written as plain arithmetic, and
// is rewritten here to do each operation, in the same order, on the two lanes of an f64x2:
// - `number` is a pair of doubles, and `boolean` a pair of truths. Slots are `i32`, and take no arithmetic. `x as T` is left alone.
// - Literals and UPPER_CASE names are the same in both lanes. What stands outside functions is left as it is.
// - `? :` works out both sides, and chooses lane by lane.
// - `if (x)` is taken when x holds in both lanes and `if (!x)` when in neither, so a mixed pair takes neither. `while`
//   goes on while it holds in either.
// - The head of a `for` counts in whole numbers.
// - Functions are inlined, unless their comment has the tag @noinline: a call costs every vector register, and V8 inlines none.
import ts from 'typescript';

const OPERATIONS = {
  '+': 'f64x2.add',
  '-': 'f64x2.sub',
  '*': 'f64x2.mul',
  '/': 'f64x2.div',
  '<': 'f64x2.lt',
  '<=': 'f64x2.le',
  '>': 'f64x2.gt',
  '>=': 'f64x2.ge',
  '===': 'f64x2.eq',
  '!==': 'f64x2.ne',
  '&&': 'v128.and',
  '||': 'v128.or',
};
const PREFIXES = { '-': 'f64x2.neg', '!': 'v128.not' };
const FUNCTIONS = {
  'Math.abs': 'f64x2.abs',
  'Math.ceil': 'f64x2.ceil',
  'Math.floor': 'f64x2.floor',
  'Math.sqrt': 'f64x2.sqrt',
};

export function inLanes(path, text) {
  const file = ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true);
  if (file.statements[0]?.getText() !== "'use lanes';") return text;
  return withChildren(file, (node) => (ts.isVariableStatement(node) ? node.getText() : rewritten(node)));
}

function rewritten(node) {
  const { parent } = node;
  const isDirective = ts.isExpressionStatement(node) && ts.isStringLiteral(node.expression);
  // A generic function is compiled for the class that it is given, and needs no interface.
  if (isDirective || ts.isInterfaceDeclaration(node)) return '';
  if (ts.isFunctionDeclaration(node) && !node.getFullText().includes('@noinline'))
    return `@inline ${withChildren(node, rewritten)}`;
  if (ts.isTypeParameterDeclaration(node)) return node.name.text;
  if (ts.isAsExpression(node)) return node.getText();
  if (ts.isImportDeclaration(node) || (ts.isForStatement(parent) && node !== parent.statement)) return node.getText();
  if (node.kind === ts.SyntaxKind.NumberKeyword || node.kind === ts.SyntaxKind.BooleanKeyword) return 'v128';
  if (ts.isIfStatement(parent) && node === parent.expression) return `i64x2.all_true(${operationOf(node)})`;
  if (ts.isWhileStatement(parent) && node === parent.expression) return `v128.any_true(${operationOf(node)})`;
  return operationOf(node);
}

function operationOf(node) {
  if (isConstant(node)) return constantOf(node);
  if (ts.isConditionalExpression(node))
    return `v128.bitselect(${[node.whenTrue, node.whenFalse, node.condition].map(rewritten)})`;
  if (ts.isPrefixUnaryExpression(node))
    return `${lookUp(PREFIXES, ts.tokenToString(node.operator), node)}(${rewritten(node.operand)})`;
  if (ts.isBinaryExpression(node) && node.operatorToken.getText() !== '=')
    return `${lookUp(OPERATIONS, node.operatorToken.getText(), node)}(${[node.left, node.right].map(rewritten)})`;
  if (ts.isPropertyAccessExpression(node) && node.expression.getText() === 'Math')
    return lookUp(FUNCTIONS, node.getText(), node);
  return withChildren(node, rewritten);
}

function isConstant(node) {
  if (ts.isParenthesizedExpression(node) || ts.isElementAccessExpression(node)) return isConstant(node.expression);
  if (ts.isPrefixUnaryExpression(node)) return isConstant(node.operand);
  if (ts.isBinaryExpression(node)) return isConstant(node.left) && isConstant(node.right);
  return ts.isNumericLiteral(node) || /^(NaN|Math\.PI|[A-Z][A-Z_]+)$/.test(node.getText());
}

/** V8 builds a vector constant afresh at each use, in several instructions, but loads one from memory in a single one. */
function constantOf(node) {
  const value = asDoubles(node);
  const isKnownNow = !ts.isElementAccessExpression(node) && value !== '0.0';
  return isKnownNow ? `v128.load(memory.data<f64>([${value}, ${value}], 16))` : `f64x2.splat(${value})`;
}

/** AssemblyScript would take 1 / 6 for a division of whole numbers. */
function asDoubles(node) {
  return ts.isNumericLiteral(node) && /^\d+$/.test(node.getText())
    ? `${node.getText()}.0`
    : withChildren(node, asDoubles);
}

function withChildren(node, rewrite) {
  const { text } = node.getSourceFile();
  let [result, from] = ['', node.getStart()];
  ts.forEachChild(node, (child) => {
    result += text.slice(from, child.getStart()) + rewrite(child);
    from = child.getEnd();
  });
  return result + text.slice(from, node.getEnd());
}

function lookUp(table, name, node) {
  if (name in table) return table[name];
  throw new Error(`${node.getSourceFile().fileName}: ${name} cannot be done in lanes, in ${node.getText()}`);
}
