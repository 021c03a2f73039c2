//! A session, whatever its transport.

use std::any::Any;
use std::time::Duration;

use tickwright::{Clock, Error, Frame};
use tickwright_net::{Session, Status, Transport};

use super::source::Source;
use super::{Input, Rules};

pub(super) trait Online<I: Input>: Any {
    fn frame(&mut self, elapsed: Duration, source: &mut Source<I>) -> Option<Frame<'_, Rules<I>>>;
    fn latest(&self) -> Option<(Frame<'_, Rules<I>>, u64)>;
    fn status(&self) -> Status;
    fn error(&self) -> Option<&Error>;
    fn take_warning(&mut self) -> Option<Error>;
    fn clock_mut(&mut self) -> &mut Clock;
}

impl<I: Input, T: Transport + 'static> Online<I> for Session<Rules<I>, T> {
    fn frame(&mut self, elapsed: Duration, source: &mut Source<I>) -> Option<Frame<'_, Rules<I>>> {
        self.frame(elapsed, source)
    }

    fn latest(&self) -> Option<(Frame<'_, Rules<I>>, u64)> {
        Some((self.latest_frame()?, self.steps()))
    }

    fn status(&self) -> Status {
        self.status()
    }

    fn error(&self) -> Option<&Error> {
        self.error()
    }

    fn take_warning(&mut self) -> Option<Error> {
        self.take_warning()
    }

    fn clock_mut(&mut self) -> &mut Clock {
        self.clock_mut()
    }
}
