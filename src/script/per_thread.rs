//! A value of which each thread has its own, as a Luau machine cannot be shared.

use std::any::Any;
use std::cell::RefCell;
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::{Arc, Weak};

type Kept = Vec<(Weak<()>, Rc<dyn Any>)>;

thread_local! {
    static KEPT: RefCell<Kept> = const { RefCell::new(Vec::new()) };
}

pub struct PerThread<T>(Arc<()>, PhantomData<fn() -> T>);

impl<T: 'static> PerThread<T> {
    pub fn new() -> Self {
        Self(Arc::new(()), PhantomData)
    }

    /// When a thread makes one, it lets go of those whose owner has gone.
    #[inline]
    pub fn get(&self, make: impl FnOnce() -> T) -> Rc<T> {
        let found = KEPT.with_borrow(|kept| {
            kept.iter()
                .find(|(owner, _)| owner.as_ptr() == Arc::as_ptr(&self.0))
                .map(|(_, value)| value.clone())
        });
        let value = found.unwrap_or_else(|| {
            KEPT.with_borrow_mut(|kept| kept.retain(|(owner, _)| owner.strong_count() > 0));
            let value: Rc<dyn Any> = Rc::new(make());
            KEPT.with_borrow_mut(|kept| kept.push((Arc::downgrade(&self.0), value.clone())));
            value
        });
        value.downcast().expect("an owner keeps one type")
    }
}
