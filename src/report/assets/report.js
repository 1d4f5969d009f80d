'use strict';
const filter = document.getElementById('filter');
const lostOnly = document.getElementById('lost');
const columns = [...document.querySelectorAll('th.link')];
const FIRST_COLUMN = 3;
const texts = new Map();

function textOf(element) {
  if (!texts.has(element)) {
    const cells = [...element.children].map(child => child.textContent);
    texts.set(element, cells.join(' ').toLowerCase());
  }
  return texts.get(element);
}

// A word may also name a link: then it picks the rows that have an entry in that column.
function matches(item, word) {
  const wanted = lostOnly.checked ? '.lost' : '.lost, .kept';
  return textOf(item).includes(word) || (item.closest('#registrations') !== null &&
    columns.some((column, i) => column.textContent.toLowerCase().includes(word) &&
      item.cells[FIRST_COLUMN + i].matches(wanted)));
}

function filterParts(card, words) {
  const parts = [...card.querySelectorAll('.part')];
  const hits = new Set(parts.filter(part => words.every(word => textOf(part).includes(word))));
  for (const part of parts) part.hidden = hits.size > 0 && !hits.has(part);
}

function applyFilter() {
  const words = filter.value.toLowerCase().split(' ').filter(Boolean);
  for (const section of document.querySelectorAll('section')) {
    const items = [...section.querySelectorAll('.item')];
    for (const item of items) {
      item.hidden = (lostOnly.checked && item.matches('.fine')) ||
        !words.every(word => matches(item, word));
      if (item.matches('.card')) filterParts(item, words);
    }
    const shown = items.filter(item => !item.hidden).length;
    section.querySelector('output').textContent =
      shown < items.length ? `${shown} of ${items.length} shown` : '';
  }
}

async function copy(button) {
  const text = button.previousElementSibling;
  getSelection().selectAllChildren(text);
  try {
    await navigator.clipboard.writeText(text.textContent);
    button.textContent = 'Copied';
  } catch {
    button.textContent = document.execCommand('copy') ? 'Copied' : 'Selected';
  }
  setTimeout(() => { button.textContent = 'Copy'; }, 1500);
}

filter.addEventListener('input', applyFilter);
lostOnly.addEventListener('change', applyFilter);
document.addEventListener('click', event => {
  if (event.target.matches('.copy')) copy(event.target);
});
applyFilter();
