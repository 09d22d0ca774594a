import { MILLISECONDS_PER_DAY } from "../column.ts";

export const DATE_ORDERS = ["dmy", "mdy", "ymd"] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

/** A date as days since 1970 under each order: NaN where that order cannot read it. */
export type WrittenDate = Readonly<Record<DateOrder, number>>;

const LONGEST_DATE = 64;
const MONTHS = "january february march april may june july august september october november december".split(" ");
const MONTH_LENGTHS = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const DAYS_TO_1970 = 719_469;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;
const TIME =
  /(?:t|,? )(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))?(?: ?([ap])\.?m\.?)? ?(?:z|utc|gmt)?(?:([+-])(\d\d):?(\d\d)?)?$/;
const YEAR_FIRST = /^(\d{4})(?:-(\d\d)|[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)日?)$/;
/** With dots, a short year needs `01.02.24`, as `1.2.24` is likelier a version. */
const YEAR_LAST = /^(\d\d?)[-/](\d\d?)[-/](\d{4}|\d\d)$|^(\d\d?)\. ?(\d\d?)\. ?(\d{4})$|^(\d\d)\.(\d\d)\.(\d\d)$/;
const DAY_THEN_NAME = /^(\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?([a-z]{3,9})\.?,?[-/ ]?(\d{4}|\d\d)$/;
const NAME_THEN_DAY = /^([a-z]{3,9})\.?[-/ ](?:(\d\d?)(?:st|nd|rd|th)?,?[-/ ](\d{4}|\d\d)|(\d{4}))$/;

/** Days since 1970 in the Gregorian calendar, or NaN when there is no such day. */
export function calendarDays(year: number, month: number, day: number): number {
  const isLeap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  if (!(day >= 1 && day <= MONTH_LENGTHS[month - 1] + Number(month === 2 && isLeap))) return NaN;
  // Counting years from March puts the leap day last.
  const years = month > 2 ? year : year - 1;
  const leapDays = Math.floor(years / 4) - Math.floor(years / 100) + Math.floor(years / 400);
  return 365 * years + leapDays + Math.floor((153 * ((month + 9) % 12) + 2) / 5) + day - DAYS_TO_1970;
}

/** Divides last, to give the very double that a Date of that moment gives. */
export function withTime(days: number, milliseconds: number): number {
  return (days * MILLISECONDS_PER_DAY + milliseconds) / MILLISECONDS_PER_DAY;
}

/** Two-digit years run from 1969 to 2068, as in POSIX and R. */
function daysOf(year: string, month: string | number, day: string): number {
  const fullYear = year.length > 2 ? Number(year) : Number(year) + (Number(year) < 69 ? 2000 : 1900);
  return calendarDays(fullYear, Number(month), Number(day));
}

function monthNumber(name: string): number {
  return MONTHS.findIndex((month) => month.startsWith(name)) + 1;
}

/** A date that every order reads alike. */
function unorderedDays(text: string): number {
  const yearFirst = YEAR_FIRST.exec(text);
  if (yearFirst) return daysOf(yearFirst[1], yearFirst[2] ?? yearFirst[3], yearFirst[4] ?? "1");
  const dayFirst = DAY_THEN_NAME.exec(text);
  if (dayFirst) return daysOf(dayFirst[3], monthNumber(dayFirst[2]), dayFirst[1]);
  const nameFirst = NAME_THEN_DAY.exec(text);
  return nameFirst ? daysOf(nameFirst[3] ?? nameFirst[4], monthNumber(nameFirst[1]), nameFirst[2] ?? "1") : NaN;
}

/** Milliseconds past midnight UTC. A time with no zone is UTC, so that no result depends on the machine. */
function timeOfDay(parts: RegExpExecArray): number {
  const [, hour, minute, second = "0", half, zoneSign, zoneHour = "0", zoneMinute = "0"] = parts;
  const seconds = Number(second.replace(",", "."));
  if (Number(hour) > (half ? 12 : 24) || Number(minute) > 59 || seconds >= 61) return NaN;
  const hours = half ? (Number(hour) % 12) + (half === "p" ? 12 : 0) : Number(hour);
  const zone = (zoneSign === "-" ? -1 : 1) * (Number(zoneHour) * 60 + Number(zoneMinute));
  return (hours * 60 + Number(minute) - zone) * 60_000 + Math.round(seconds * 1000);
}

/** The date that tidy text spells, if any. */
export function readDate(word: string): WrittenDate | undefined {
  if (word.length > LONGEST_DATE || !/^(?=.*\d\d)(?:\d+\D|[a-z]{3,9}[-/ .,])/is.test(word)) return undefined;
  const text = word.toLowerCase().replace(/\s+/g, " ").replace(WEEKDAY, "");
  const time = TIME.exec(text);
  const milliseconds = time ? timeOfDay(time) : 0;

  const day = time ? text.slice(0, time.index) : text;
  const ordered = YEAR_LAST.exec(day);
  if (ordered === null) {
    const days = withTime(unorderedDays(day), milliseconds);
    return Number.isNaN(days) ? undefined : { dmy: days, mdy: days, ymd: days };
  }
  const [first, second, third] = ordered.slice(1).filter(Boolean);
  const date = {
    dmy: withTime(daysOf(third, second, first), milliseconds),
    mdy: withTime(daysOf(third, first, second), milliseconds),
    ymd: first.length === 2 && third.length === 2 ? withTime(daysOf(first, second, third), milliseconds) : NaN,
  };
  return DATE_ORDERS.every((order) => Number.isNaN(date[order])) ? undefined : date;
}
