//! Which declaration each name in a script refers to.

/// A local variable, a parameter or a loop's variable.
pub struct Variable {
    pub name: String,
    /// How many functions enclose it.
    pub depth: usize,
    /// Whether it is declared outside every block.
    pub is_top_level: bool,
    /// The byte at which the first statement that can see it starts, if there is one.
    pub first_seen_at: Option<usize>,
    /// Whether code outside its own definition names it.
    pub is_used: bool,
    pub is_captured: bool,
    pub is_assigned_by_closure: bool,
    /// If it starts as a short list: where more entries could be written, and how many it has.
    pub list_ends: Vec<(usize, usize)>,
    /// How many loops enclose such a list.
    pub loops: usize,
}

#[derive(Default)]
struct Scope {
    /// Places in [`Scopes::variables`].
    declared: Vec<usize>,
    /// Where each statement that is still to come starts, the last first.
    starts: Vec<usize>,
}

#[derive(Default)]
pub struct Scopes {
    pub variables: Vec<Variable>,
    open: Vec<Scope>,
}

impl Scopes {
    /// Opens a block whose statements start at these bytes.
    pub fn open(&mut self, mut starts: Vec<usize>) {
        starts.reverse();
        self.open.push(Scope { declared: Vec::new(), starts });
    }

    pub fn close(&mut self) {
        self.open.pop();
    }

    /// Moves on to the block's next statement, and gives the byte at which it starts.
    pub fn next_statement(&mut self) -> usize {
        self.innermost().starts.pop().expect("each statement has a start")
    }

    /// Gives its place in [`Self::variables`].
    pub fn declare(&mut self, name: String, depth: usize) -> usize {
        let place = self.variables.len();
        let first_seen_at = self.innermost().starts.last().copied();
        self.innermost().declared.push(place);
        self.variables.push(Variable {
            name,
            depth,
            is_top_level: self.open.len() == 1,
            first_seen_at,
            is_used: false,
            is_captured: false,
            is_assigned_by_closure: false,
            list_ends: Vec::new(),
            loops: 0,
        });
        place
    }

    /// A place in [`Self::variables`], or `None` for a global.
    pub fn find(&self, name: &str) -> Option<usize> {
        let visible = self.open.iter().flat_map(|scope| &scope.declared);
        visible.copied().rfind(|&place| self.variables[place].name == name)
    }

    fn innermost(&mut self) -> &mut Scope {
        self.open.last_mut().expect("every statement is in a block")
    }
}
