import type { Field } from '../field';

/** Whether a LabelSelector picks an object with these labels. */
export function matchesSelector(selector: Field, labels: Field): boolean {
  const fitsExpression = (expression: Field): boolean => {
    const label = labels.entry(expression.get('key').text);
    const operator = expression.get('operator').text;
    const isHit =
      label.value !== undefined &&
      (operator.endsWith('Exist') ||
        operator === 'Exists' ||
        expression.get('values').items.some(({ text }) => text === label.text));
    return isHit === (operator === 'In' || operator === 'Exists');
  };
  return (
    selector.get('matchLabels').values.every((wanted) => hasLabel(labels, wanted)) &&
    selector.select('matchExpressions[]').every(fitsExpression)
  );
}

/** `wanted` is one entry of a map of labels. A null entry is dropped when it is applied. */
export function hasLabel(labels: Field, wanted: Field): boolean {
  const label = labels.entry(String(wanted.key));
  return !wanted.isSet || label.value === wanted.value;
}
