use std::cmp::Ordering;

/// Stable sorting that is compiled once.
///
/// The standard library compiles its whole algorithm again for each closure, at about a fifth of a
/// second each. It is faster when it runs, so keep it for the few sorts that show in a profile.
pub trait Order<T> {
    /// As [`slice::sort_by`].
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    /// As [`slice::sort_by_key`].
    fn order_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        for (a, b) in swaps(self.len(), &mut |a, b| compare(&self[a], &self[b])) {
            self.swap(a, b);
        }
    }
}

/// The swaps that bring `count` items into order.
fn swaps(count: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let mut sources = Vec::from_iter(0..count);
    sources.sort_by(|&a, &b| compare(a, b));
    let mut swaps = Vec::new();
    for start in 0..count {
        // Each cycle is followed once, and its places are then marked as done.
        let mut place = start;
        while sources[place] != start {
            let source = std::mem::replace(&mut sources[place], place);
            if source == place {
                break;
            }
            swaps.push((place, source));
            place = source;
        }
        sources[place] = place;
    }
    swaps
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn it_agrees_with_the_standard_sort(items: Vec<u8>) {
            let (mut ours, mut theirs) = (items.clone(), items);
            ours.order_by_key(|it| it % 7);
            theirs.sort_by_key(|it| it % 7);
            prop_assert_eq!(ours, theirs);
        }
    }
}
