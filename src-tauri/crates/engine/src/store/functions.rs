use super::{Store, sql};
use crate::error::unknown;
use crate::script::SavedFunction;
use crate::{Error, Result};

impl Store {
    pub fn functions(&self) -> Result<Vec<SavedFunction>> {
        Ok(sql::all(&self.db(), "SELECT name, code FROM functions ORDER BY name", [], |row| {
            Ok(SavedFunction { name: row.get(0)?, code: row.get(1)? })
        })?)
    }

    pub fn function_code(&self, name: &str) -> Result<String> {
        let all = self.functions()?;
        let found = all.iter().find(|function| function.name == name).map(|function| function.code.clone());
        found
            .ok_or_else(|| Error::Refused(unknown("saved function", name, all.iter().map(|saved| saved.name.as_str()))))
    }

    pub fn save_function(&self, SavedFunction { name, code }: &SavedFunction) -> Result<()> {
        self.db().execute("INSERT OR REPLACE INTO functions VALUES (?, ?)", [name, code])?;
        Ok(())
    }

    pub fn delete_function(&self, name: &str) -> Result<()> {
        self.db().execute("DELETE FROM functions WHERE name = ?", [name])?;
        Ok(())
    }
}
