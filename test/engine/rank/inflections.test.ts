import { expect, test } from 'vitest';
import { createHitFinder } from '../../../src/engine/rank/hits';
import { parseQuery } from '../../../src/engine/rank/query';

/** The task's words that the text has. */
function found(task: string, text: string): string {
  const query = parseQuery(task);
  const terms = createHitFinder(query)(text).terms.map((term) => query.terms[term]);
  return terms.flatMap(({ kind, text }) => (kind === 'pair' ? [] : text)).join(' ');
}

test.each([
  ['por que falla el calculo de envio', '# cálculo del envío', 'calculo envio'],
  ['por qué falla el cálculo', '# CALCULO', 'calculo'],
  ['why is the resume of the cafe lost', 'RÉSUMÉ du cafe\u0301', 'resume cafe'],
  ['blad platnosci', '// błąd płatności', 'blad platnosci'],
  ['tinh phi dat hang', '// tính phí đặt hàng', 'tinh phi dat hang'],
  ['Strasse und Groesse', '// Straße, Größe', 'strasse groesse'],
  ['Währung der Überweisung', 'waehrung = ueberweisung', 'wahrung uberweisung'],
  ['calcularEnvio', 'def calcularEnvío():', 'calcular envio calcularEnvio'],
])('%s matches across accents', (task, text, words) => expect(found(task, text)).toBe(words));

test.each([
  ['Warum werden Rechnungen falsch berechnet', 'Berechnung der Rechnung', 'berechnet rechnungen'],
  ['dlaczego ceny zamówień są złe', 'cena zamówienia', 'ceny zamowien'],
  ['siparişlerin indirimi neden yanlış', 'sipariş indirim', 'siparislerin indirimi'],
  ['miksi tilauksen alennus on väärin', 'tilaus alennukset', 'tilauksen alennus'],
  ['perché le spedizioni degli ordini', 'spedizione ordine', 'spedizioni ordini'],
  ['erro nas transacoes', 'transação', 'transacoes'],
  ['pourquoi les remises sont mal calculées', 'calcul de la remise', 'calculees remises'],
  ['почему не рассчитывается стоимость', 'рассчитываем стоимости', 'рассчитывается стоимость'],
  ['υπολογισμός παραγγελιών', 'υπολογισμού παραγγελία', 'υπολογισμοσ παραγγελιων'],
  ['حساب الطلبات', 'طلب', 'الطلبات'],
  ['ההזמנות', 'הזמנה', 'ההזמנות'],
  ['ऑर्डरों की गणना', 'ऑर्डर', 'ऑर्डरों'],
  ['Warum werfen Rechnungen den Fehler "cannot read property"', 'Rechnung', 'rechnungen'],
])('%s matches across inflections', (task, text, words) => expect(found(task, text)).toBe(words));

test.each([
  ['why is the content lost', 'context contest'],
  ['calculo del precio', 'calendario preparar'],
  ['Rechnung prüfen', 'Rechte'],
])('%s matches no other word that starts alike', (task, text) => expect(found(task, text)).toBe(''));
