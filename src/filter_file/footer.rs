//! What a Parquet footer says of its filters. The fields are numbered as in `parquet.thrift`.
//!
//! Columns are named from the schema, since some writers leave out the path that each chunk repeats.

use thrift::protocol::{TCompactInputProtocol, TInputProtocol, TType};
use thrift::{ProtocolErrorKind, TConfiguration};

use crate::base::text::{abridged, grouped};
use crate::base::{Error, Result};

const FILE_SCHEMA: i16 = 2;
const FILE_ROW_GROUPS: i16 = 4;
const FILE_CREATED_BY: i16 = 6;
const NODE_TYPE: i16 = 1;
const NODE_NAME: i16 = 4;
const NODE_CHILDREN: i16 = 5;
const GROUP_COLUMNS: i16 = 1;
const CHUNK_META_DATA: i16 = 3;
const COLUMN_FILTER_OFFSET: i16 = 14;
const COLUMN_FILTER_LENGTH: i16 = 15;

/// One long name could otherwise be repeated for every filter below it.
const MAX_PATH_BYTES: usize = 4096;

#[derive(Default)]
pub(super) struct Footer {
    pub(super) writer: Option<String>,
    pub(super) filters: Vec<Entry>,
    /// The schema's tree, with its root first.
    nodes: Vec<Node>,
    /// The node of each column.
    leaves: Vec<usize>,
}

#[derive(Default)]
struct Node {
    name: String,
    parent: usize,
    path_bytes: usize,
    children_to_come: i32,
}

/// A filter as the footer lists it.
pub(super) struct Entry {
    pub(super) row_group: usize,
    column: usize,
    pub(super) offset: i64,
    /// With its header. Older writers leave it out.
    pub(super) length: Option<i32>,
}

type Input<'a> = &'a mut dyn TInputProtocol;
type Read = thrift::Result<()>;

impl Footer {
    pub(super) fn decode(bytes: &[u8]) -> Result<Self> {
        let mut footer = Self::default();
        let limits = TConfiguration::builder().max_string_size(Some(bytes.len())).build();
        let read = limits
            .and_then(|limits| footer.read(&mut TCompactInputProtocol::with_config(bytes, limits)));
        read.map(|()| footer).map_err(|fault| {
            let cause = match &fault {
                thrift::Error::Protocol(fault) => &fault.message,
                _ => "it ends in the middle of a field",
            };
            Error::input(format!("its footer cannot be read: {}", abridged(cause, 200)))
        })
    }

    /// The path of the filter's column, as `a.b.c`.
    pub(super) fn column(&self, entry: &Entry) -> String {
        let (mut names, mut at) = (Vec::new(), self.leaves[entry.column]);
        while at > 0 {
            names.push(self.nodes[at].name.as_str());
            at = self.nodes[at].parent;
        }
        names.reverse();
        names.join(".")
    }

    fn read(&mut self, input: Input) -> Read {
        let mut has_groups = false;
        each_field(input, &mut |input, number, kind| match (number, kind) {
            (FILE_SCHEMA, TType::List) => each_item(input, &mut |input, _| self.read_node(input)),
            (FILE_ROW_GROUPS, TType::List) => {
                has_groups = true;
                each_item(input, &mut |input, row_group| self.read_group(input, row_group))
            }
            (FILE_CREATED_BY, TType::String) => {
                input.read_string().map(|name| self.writer = Some(name))
            }
            _ => input.skip(kind),
        })?;
        if self.nodes.is_empty() || !has_groups {
            return invalid("it lacks the schema or the list of row groups");
        }
        if self.nodes.iter().any(|node| node.children_to_come != 0) {
            return invalid("a group of its schema lacks some of its children");
        }
        if self.filters.iter().any(|entry| entry.column >= self.leaves.len()) {
            return invalid("a row group has more columns than the schema");
        }
        Ok(())
    }

    /// The schema lists its tree depth first.
    fn read_node(&mut self, input: Input) -> Read {
        let (mut node, mut has_values) = (Node::default(), false);
        each_field(input, &mut |input, number, kind| match (number, kind) {
            (NODE_TYPE, TType::I32) => input.read_i32().map(|_| has_values = true),
            (NODE_NAME, TType::String) => input.read_string().map(|name| node.name = name),
            (NODE_CHILDREN, TType::I32) => input.read_i32().map(|all| node.children_to_come = all),
            _ => input.skip(kind),
        })?;
        if let Some(mut parent) = self.nodes.len().checked_sub(1) {
            while self.nodes[parent].children_to_come <= 0 {
                if parent == 0 {
                    return invalid("its schema has more than one root");
                }
                parent = self.nodes[parent].parent;
            }
            self.nodes[parent].children_to_come -= 1;
            node.parent = parent;
            node.path_bytes =
                self.nodes[parent].path_bytes + usize::from(parent > 0) + node.name.len();
            if node.path_bytes > MAX_PATH_BYTES {
                let limit = grouped(MAX_PATH_BYTES);
                return invalid(&format!("a column's path is past the limit of {limit} bytes"));
            }
            if has_values && node.children_to_come == 0 {
                self.leaves.push(self.nodes.len());
            }
        }
        self.nodes.push(node);
        Ok(())
    }

    fn read_group(&mut self, input: Input, row_group: usize) -> Read {
        each_field(input, &mut |input, number, kind| match (number, kind) {
            (GROUP_COLUMNS, TType::List) => each_item(input, &mut |input, column| {
                each_field(input, &mut |input, number, kind| match (number, kind) {
                    (CHUNK_META_DATA, TType::Struct) => self.read_chunk(input, row_group, column),
                    _ => input.skip(kind),
                })
            }),
            _ => input.skip(kind),
        })
    }

    fn read_chunk(&mut self, input: Input, row_group: usize, column: usize) -> Read {
        let (mut offset, mut length) = (None, None);
        each_field(input, &mut |input, number, kind| match (number, kind) {
            (COLUMN_FILTER_OFFSET, TType::I64) => input.read_i64().map(|at| offset = Some(at)),
            (COLUMN_FILTER_LENGTH, TType::I32) => input.read_i32().map(|all| length = Some(all)),
            _ => input.skip(kind),
        })?;
        self.filters.extend(offset.map(|offset| Entry { row_group, column, offset, length }));
        Ok(())
    }
}

/// `read` is given the number and the type of each field of a structure, and reads or skips it.
fn each_field(input: Input, read: &mut dyn FnMut(Input, i16, TType) -> Read) -> Read {
    input.read_struct_begin()?;
    loop {
        let field = input.read_field_begin()?;
        // Only the mark at the end has no number.
        let Some(number) = field.id else { return input.read_struct_end() };
        read(input, number, field.field_type)?;
    }
}

/// `read` is given the index of each structure in a list, and reads it.
fn each_item(input: Input, read: &mut dyn FnMut(Input, usize) -> Read) -> Read {
    let list = input.read_list_begin()?;
    if list.size > 0 && list.element_type != TType::Struct {
        return invalid("a list holds items of the wrong type");
    }
    (0..list.size as usize).try_for_each(|index| read(input, index))
}

fn invalid(cause: &str) -> Read {
    Err(thrift::new_protocol_error(ProtocolErrorKind::InvalidData, cause))
}
