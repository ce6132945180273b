//! A source of chance that Luau's calls borrow.

use std::cell::Cell;
use std::ptr::NonNull;

type Draw<'a> = dyn FnMut(u32) -> u32 + 'a;

/// Lets Luau's calls use a source of chance that belongs to whoever called Luau.
#[derive(Default)]
pub struct Loan(Cell<Option<NonNull<Draw<'static>>>>);

impl Loan {
    pub fn during<R>(&self, draw: &mut Draw, work: impl FnOnce() -> R) -> R {
        struct Return<'a>(&'a Loan);
        impl Drop for Return<'_> {
            fn drop(&mut self) {
                self.0.0.set(None);
            }
        }
        let _return = Return(self);
        // SAFETY: the pointer is gone before the borrow ends.
        self.0.set(Some(unsafe {
            std::mem::transmute::<NonNull<Draw<'_>>, NonNull<Draw<'static>>>(draw.into())
        }));
        work()
    }

    #[inline(always)]
    pub fn is_lent(&self) -> bool {
        self.0.get().is_some()
    }

    /// `None` if nothing is lent.
    #[inline(always)]
    pub fn draw(&self, options: u32) -> Option<u32> {
        let mut draw = self.0.take()?;
        // SAFETY: it is within `during`, and has been taken out, so nothing else can reach it.
        let drawn = unsafe { draw.as_mut()(options) };
        self.0.set(Some(draw));
        Some(drawn)
    }
}
