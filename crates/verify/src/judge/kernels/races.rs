//! Finds, from what a dispatch's threads did, whether its result depends on their order.

use std::collections::HashMap;

use crate::reference::{AccessKind, LoggedAccess};

/// What the order of the threads can change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    /// The order changes nothing but the contested words.
    Free,
    /// The order changes the results of atomics, and whatever follows from those.
    Atomics,
    /// The order can change anything: a thread reads a word of this memory that another writes, with no barrier between
    /// them. All `groupshared` memory has the index that follows the storages'.
    Race(usize),
}

pub struct RaceSurvey {
    pub order: Order,
    /// What became of each word of each storage.
    pub states: Vec<Vec<WordState>>,
    /// Some thread reached outside a storage.
    pub has_strays: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum WordState {
    #[default]
    Untouched,
    Written,
    /// Threads write different values to the word, and any of them may be the last.
    Contested,
}

/// The threads that have used a word in one way. A `group` or `thread` of None stands for several.
#[derive(Clone, Copy)]
struct Users {
    group: Option<u32>,
    /// The latest phase in which the word was used, and the thread that used it then.
    phase: u32,
    thread: Option<u32>,
}

/// Says whether the access can run at the same time as one of these users, with no barrier between them.
fn overlaps(users: Option<Users>, access: &LoggedAccess) -> bool {
    users.is_some_and(|it| {
        it.group != Some(access.group)
            || it.phase == access.phase && it.thread != Some(access.thread)
    })
}

fn add(users: &mut Option<Users>, &LoggedAccess { group, phase, thread, .. }: &LoggedAccess) {
    let known = users.get_or_insert(Users { group: Some(group), phase, thread: Some(thread) });
    known.group = known.group.filter(|&it| it == group);
    known.thread = Some(thread).filter(|_| phase > known.phase || known.thread == Some(thread));
    known.phase = phase;
}

#[derive(Clone, Default)]
struct History {
    state: WordState,
    readers: Option<Users>,
    writers: Option<Users>,
    /// The threads that have used atomics on the word, and the kind of the last atomic.
    updaters: Option<Users>,
    update: Option<AccessKind>,
    value: u32,
}

impl History {
    /// Records the access, and says what its order among the earlier ones can change.
    fn record(&mut self, access: &LoggedAccess) -> Order {
        let [read, written, updated] =
            [self.readers, self.writers, self.updaters].map(|users| overlaps(users, access));
        let is_unsettled = written || self.state == WordState::Contested;
        let (races, is_ordered) = match access.kind {
            AccessKind::Read => {
                add(&mut self.readers, access);
                (is_unsettled || updated, false)
            }
            AccessKind::Write => {
                add(&mut self.writers, access);
                let is_same = std::mem::replace(&mut self.value, access.value) == access.value;
                let is_contested = written && (!is_same || self.state == WordState::Contested);
                self.state = if is_contested { WordState::Contested } else { WordState::Written };
                (read || updated, false)
            }
            kind @ (AccessKind::Ordered | AccessKind::Commuting(_)) => {
                add(&mut self.updaters, access);
                self.state = WordState::Written;
                let commutes =
                    self.update.replace(kind) == Some(kind) && kind != AccessKind::Ordered;
                (is_unsettled || read, updated && !commutes)
            }
        };
        match (races, is_ordered) {
            (true, _) => Order::Race(access.memory),
            (false, true) => Order::Atomics,
            (false, false) => Order::Free,
        }
    }
}

/// Replays a dispatch's accesses. `lengths` has the number of words in each storage.
pub fn survey(accesses: &[LoggedAccess], lengths: &[usize]) -> RaceSurvey {
    let mut stored = Vec::from_iter(lengths.iter().map(|&it| vec![History::default(); it]));
    let mut shared: HashMap<(usize, u32, u32), History> = HashMap::new();
    let (mut order, mut has_strays) = (Order::Free, false);
    for access in accesses {
        let history = match stored.get_mut(access.memory) {
            Some(words) => words.get_mut(access.word as usize),
            None => Some(shared.entry((access.memory, access.group, access.word)).or_default()),
        };
        match history.map(|history| history.record(access)) {
            None => has_strays = true,
            Some(Order::Free) => {}
            Some(_) if matches!(order, Order::Race(_)) => {}
            Some(Order::Race(memory)) => order = Order::Race(memory.min(lengths.len())),
            Some(Order::Atomics) => order = Order::Atomics,
        }
    }
    let states = stored.iter().map(|words| words.iter().map(|it| it.state).collect()).collect();
    RaceSurvey { order, states, has_strays }
}

#[cfg(test)]
mod tests {
    use super::*;
    use AccessKind::{Commuting, Ordered, Read, Write};

    /// Each access of the one word has a kind, a group, a thread, a phase and a value.
    fn of(accesses: &[(AccessKind, [u32; 4])]) -> (Order, WordState) {
        let access = |&(kind, [group, thread, phase, value]): &(_, [u32; 4])| LoggedAccess {
            group,
            thread,
            phase,
            kind,
            memory: 0,
            word: 0,
            value,
        };
        let found = survey(&Vec::from_iter(accesses.iter().map(access)), &[1]);
        (found.order, found.states[0][0])
    }

    #[test]
    fn a_barrier_orders_only_the_threads_of_its_group() {
        let read_by = |reader| of(&[(Write, [0, 0, 0, 7]), (Read, reader)]).0;
        assert_eq!(read_by([0, 0, 0, 0]), Order::Free);
        assert_eq!(read_by([0, 1, 0, 0]), Order::Race(0));
        assert_eq!(read_by([0, 1, 1, 0]), Order::Free);
        assert_eq!(read_by([1, 0, 1, 0]), Order::Race(0));
    }

    #[test]
    fn writes_contest_a_word_only_with_different_values() {
        let first = (Write, [0, 0, 0, 7]);
        assert_eq!(of(&[first, (Write, [0, 1, 0, 7])]), (Order::Free, WordState::Written));
        assert_eq!(of(&[first, (Write, [0, 1, 0, 8])]), (Order::Free, WordState::Contested));
        assert_eq!(of(&[first, (Write, [0, 1, 0, 8]), (Read, [0, 0, 1, 0])]).0, Order::Race(0));
    }

    #[test]
    fn atomics_commute_only_with_their_own_kind() {
        let pair = |first, second| of(&[(first, [0; 4]), (second, [0, 1, 0, 0])]).0;
        assert_eq!(pair(Commuting(2), Commuting(2)), Order::Free);
        assert_eq!(pair(Commuting(2), Commuting(5)), Order::Atomics);
        assert_eq!(pair(Ordered, Ordered), Order::Atomics);
        assert_eq!(pair(Commuting(2), Read), Order::Race(0));
    }
}
