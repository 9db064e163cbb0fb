import { readFileSync } from 'node:fs';
import ts from 'typescript';

/**
 * The members of the first object or interface in a declaration, each with its doc comment, which it must have, and the
 * text of any `//` line before it.
 */
export function commentedMembers(path, declared) {
  const text = readFileSync(path, 'utf8');
  const find = (node, isWanted) => (isWanted(node) ? node : ts.forEachChild(node, (child) => find(child, isWanted)));
  const declaration = find(
    ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true),
    (node) => (ts.isVariableDeclaration(node) || ts.isInterfaceDeclaration(node)) && node.name.getText() === declared,
  );
  if (!declaration) throw new Error(`${path} does not declare ${declared}`);
  const { properties, members } = find(
    declaration,
    (node) => ts.isObjectLiteralExpression(node) || ts.isInterfaceDeclaration(node),
  );
  return (properties ?? members).map((member) => {
    const name = member.name.text;
    const comment = ts.getTextOfJSDocComment(ts.getJSDocCommentsAndTags(member).at(-1)?.comment);
    if (!comment)
      throw new Error(`${path}: ${declared}.${name} needs a doc comment, which is its row in the reference`);
    const heading = /^\s*\/\/ (.*)/m.exec(text.slice(member.pos, member.getStart()))?.[1];
    return { name, comment: comment.replace(/\.$/, ''), heading };
  });
}
